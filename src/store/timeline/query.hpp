#pragma once

#include "store/reader.hpp"
#include "store/timeline/marks.hpp"

namespace tickline::store {

enum class LaneKind : char {
  kZones = 'z',
  kSpans = 's',
  kMessages = 'm',
  kPlot = 'p',
  kFrames = 'f',
  kLocks = 'l',    // A track's waits in row 0, and its holds below.
  kStates = 't',   // A track's slices, with their state for a row.
  kSamples = 'k',  // A track's stack samples in row 0, and its page faults in row 1.
};

inline bool has_sites(LaneKind kind) {
  return kind == LaneKind::kZones || kind == LaneKind::kSpans;
}

inline bool is_of_track(LaneKind kind) {
  return kind != LaneKind::kMessages && kind != LaneKind::kPlot && kind != LaneKind::kFrames;
}

// One strip of a timeline.
struct Lane {
  LaneKind kind{};
  std::uint32_t owner = 0;  // A track, a message path, a plot or a frame set.

  auto operator<=>(const Lane&) const = default;
};

bool lane_exists(const Catalog& catalog, Lane lane);
ProcessId process_of(const Catalog& catalog, Lane lane);

// The lanes that hold anything, and how many rows each has.
std::map<Lane, std::uint32_t> lane_rows(Reader& reader);

// The whole buckets around a range of a lane's own clock, with one more before it, in which a short
// item may start that reaches into the range.
struct Window {
  int shift = 0;
  TimeRange buckets;

  Window(TimeRange clock_range, int bucket_shift);

  // Those that start in the buckets, and long ones that reach into them.
  template <typename AnyMark>
  bool holds(const AnyMark& mark) const {
    return buckets.contains(mark.start_ns) ||
           (mark.stands_alone(shift) && buckets.touches(mark.start_ns, mark.end_ns));
  }
};

// Exactly what a Merger makes of the window's items, on the lane's clock. The work follows the
// number of buckets, not of items.
std::vector<Mark> query_marks(Reader& reader, Lane lane, const Window& window);
// With the last sample before the window and the first after it.
std::vector<PlotMark> query_plot(Reader& reader, PlotId plot, const Window& window);

}  // namespace tickline::store
