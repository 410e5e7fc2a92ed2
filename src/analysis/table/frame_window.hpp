#pragma once

#include <optional>
#include <vector>

#include "store/reader.hpp"

namespace tickline::analysis {

// Which frames of a set are wanted: those that meet every condition.
struct FrameFilter {
  TimeRange range;  // Holds their starts.
  std::int64_t first_index = 0;
  std::int64_t last_index = INT64_MAX;
  std::size_t newest = SIZE_MAX;  // Only so many, from the end.
};

// The frames that per-frame figures are taken over. An event belongs to the one that holds its
// start; where frames overlap, only the later one is asked.
struct FrameWindow {
  struct Slot {
    Nanos start_ns = 0;
    Nanos end_ns = 0;
    std::int64_t index = 0;
  };

  std::optional<FrameSetId> set;  // None: the seconds of a capture stand in for frames.
  std::vector<Slot> frames;       // In time order.

  // From the first start to the last end.
  TimeRange range() const;
  // Whether each frame ends where the next one starts.
  bool is_gapless() const;
  // How many frames start at or before the time.
  std::size_t started_by(Nanos time_ns) const;
  bool holds(Nanos time_ns) const;
  // Of these tracks, or of all, those of the set's process. Ascending.
  std::vector<TrackId> tracks(const store::Catalog& catalog,
                              const std::optional<std::vector<TrackId>>& among) const;
};

// The set that a process's stats follow, or else its first that has a frame. With no process, that
// of the first process which has one.
std::optional<FrameSetId> first_set(store::Reader& reader, std::optional<ProcessId> process = {});

FrameWindow frame_window(store::Reader& reader, std::optional<FrameSetId> set,
                         const FrameFilter& filter);

}  // namespace tickline::analysis
