#include "analysis/frames/summary.hpp"

#include <algorithm>
#include <tuple>

namespace tickline::analysis {

FrameSummary summarise_frames(const FrameSeries& series, TimeRange range, Budget budget,
                              std::size_t hitch_limit) {
  FrameSummary summary;
  std::vector<SeriesFrame>& hitches = summary.hitches;  // A heap, with the mildest on top.
  std::int64_t lowest_index = INT64_MAX;
  std::int64_t highest_index = INT64_MIN;
  series.for_each([&](const SeriesFrame& frame) {
    if (!range.contains(frame.start_ns)) return;
    summary.durations.add(frame.duration_ns);
    lowest_index = std::min(lowest_index, frame.index);
    highest_index = std::max(highest_index, frame.index);
    if (!budget.is_broken_by(frame)) return;
    ++summary.hitch_count;
    hitches.push_back(frame);
    std::push_heap(hitches.begin(), hitches.end(), is_longer);
    if (hitches.size() <= hitch_limit) return;
    std::pop_heap(hitches.begin(), hitches.end(), is_longer);
    hitches.pop_back();
  });
  std::sort(hitches.begin(), hitches.end(), [](const SeriesFrame& a, const SeriesFrame& b) {
    return std::tie(a.start_ns, a.index) < std::tie(b.start_ns, b.index);
  });
  if (const std::int64_t count = summary.durations.count(); count > 0) {
    const std::int64_t steps = saturating_subtract(highest_index, lowest_index);
    summary.missing_frames = std::max<std::int64_t>(steps - (count - 1), 0);
  }
  return summary;
}

}  // namespace tickline::analysis
