#include "analysis/table/frame_window.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "store/read/events.hpp"
#include "store/read/lookups.hpp"

namespace tickline::analysis {
namespace {

constexpr Nanos kSecondNs = 1'000'000'000;
constexpr std::size_t kMaxSeconds = 10'000'000;

using Slots = std::vector<FrameWindow::Slot>;

// These two give the newest first, so that the last few cost no more than their number.
Slots stored_frames(store::Reader& reader, FrameSetId set, const FrameFilter& filter) {
  const store::Catalog& catalog = reader.catalog();
  const TimeRange range =
      reader.to_clock_range(catalog.clock_of(catalog[set].process), filter.range);
  store::Rows rows = reader.database().query(
      "SELECT * FROM stored_frames WHERE set_id = ? AND start_ns >= ? AND start_ns < ? AND "
      "frame_index BETWEEN ? AND ? ORDER BY start_ns DESC, frame_index DESC",
      set, range.from_ns, range.to_ns, filter.first_index, filter.last_index);
  Slots slots;
  while (slots.size() < filter.newest && rows.next()) {
    const Frame frame = store::frame_from_row(reader, rows);
    slots.push_back(
        {frame.start_ns, saturating_add(frame.start_ns, frame.duration_ns), frame.index});
    if (filter.first_index == filter.last_index) break;
  }
  return slots;
}

// The second that has only begun would drag every mean down, unless it is all there is.
Slots seconds(const store::CaptureInfo& info, const FrameFilter& filter) {
  const std::int64_t last = std::max<Nanos>(info.duration_ns / kSecondNs - 1, 0);
  Slots slots;
  for (std::int64_t index = std::min({last, filter.last_index, filter.range.to_ns / kSecondNs});
       index >= filter.first_index && index * kSecondNs >= filter.range.from_ns &&
       slots.size() < filter.newest;
       --index) {
    if (slots.size() == kMaxSeconds) {
      throw RequestError("the capture has no frames and too many seconds; give --from and --to");
    }
    if (index * kSecondNs == filter.range.to_ns) continue;
    slots.push_back({index * kSecondNs, (index + 1) * kSecondNs, index});
  }
  return slots;
}

}  // namespace

TimeRange FrameWindow::range() const {
  return frames.empty() ? TimeRange{0, 0}
                        : TimeRange{frames.front().start_ns, frames.back().end_ns};
}

bool FrameWindow::is_gapless() const {
  return std::adjacent_find(frames.begin(), frames.end(), [](const Slot& a, const Slot& b) {
           return a.end_ns != b.start_ns;
         }) == frames.end();
}

std::size_t FrameWindow::started_by(Nanos time_ns) const {
  return std::partition_point(frames.begin(), frames.end(),
                              [&](const Slot& frame) { return frame.start_ns <= time_ns; }) -
         frames.begin();
}

bool FrameWindow::holds(Nanos time_ns) const {
  const std::size_t started = started_by(time_ns);
  return started > 0 && time_ns < frames[started - 1].end_ns;
}

std::vector<TrackId> FrameWindow::tracks(const store::Catalog& catalog,
                                         const std::optional<std::vector<TrackId>>& among) const {
  std::vector<TrackId> found;
  for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id) {
    if (set && catalog.tracks[id].process != catalog[*set].process) continue;
    if (among && !std::binary_search(among->begin(), among->end(), TrackId{id})) continue;
    found.push_back(TrackId{id});
  }
  return found;
}

std::optional<FrameSetId> first_set(store::Reader& reader, std::optional<ProcessId> process) {
  const store::Catalog& catalog = reader.catalog();
  for (std::uint32_t id = 0; id < catalog.frame_sets.size(); ++id) {
    const ProcessId owner = catalog.frame_sets[id].process;
    if (owner != process.value_or(owner) || !store::frame_from(reader, FrameSetId{id}, INT64_MIN)) {
      continue;
    }
    // Threads are decoded in turns, so the set that was marked first need not have the lowest id.
    for (const Plot& plot : catalog.plots) {
      if (plot.process == owner && plot.frame_set) return plot.frame_set;
    }
    return FrameSetId{id};
  }
  return std::nullopt;
}

FrameWindow frame_window(store::Reader& reader, std::optional<FrameSetId> set,
                         const FrameFilter& filter) {
  FrameWindow window{set,
                     set ? stored_frames(reader, *set, filter) : seconds(reader.info(), filter)};
  std::reverse(window.frames.begin(), window.frames.end());
  return window;
}

}  // namespace tickline::analysis
