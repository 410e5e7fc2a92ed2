#include "analysis/utilization/sweep.hpp"

#include <queue>

namespace tickline::analysis {

Series PauseSweep::run(std::span<const PauseInterval> pauses,
                       std::span<const ProcessorCount> counts, TimeRange range) {
  Series::Builder builder(range.from_ns, 2 * pauses.size() + counts.size());
  const auto ends_later = [](const Open& a, const Open& b) { return a.end_ns > b.end_ns; };
  std::priority_queue<Open, std::vector<Open>, decltype(ends_later)> open(ends_later);
  auto pause = pauses.begin();
  auto count = counts.begin();
  std::int64_t processors = 1;
  for (Nanos now_ns = range.from_ns; now_ns < range.to_ns;) {
    for (; pause != pauses.end() && pause->start_ns <= now_ns; ++pause) {
      change(*pause, 1);
      open.push({pause->end_ns, &*pause});
    }
    for (; !open.empty() && open.top().end_ns <= now_ns; open.pop()) change(*open.top().pause, -1);
    for (; count != counts.end() && count->time_ns <= now_ns; ++count) processors = count->count;
    builder.set(now_ns, level(processors));
    now_ns = std::min({pause == pauses.end() ? range.to_ns : pause->start_ns,
                       open.empty() ? range.to_ns : open.top().end_ns,
                       count == counts.end() ? range.to_ns : count->time_ns});
  }
  for (; !open.empty(); open.pop()) change(*open.top().pause, -1);
  return std::move(builder).finish(range.to_ns);
}

void PauseSweep::change(const PauseInterval& pause, int by) {
  if (pause.stops_process) {
    stops_ += by;
    return;
  }
  std::int64_t& depth = depths_[pause.track];
  if (depth == 0 || depth + by == 0) lost_tracks_ += by;
  depth += by;
}

Level PauseSweep::level(std::int64_t processors) const {
  if (stops_ > 0) return kFullLevel;
  if (lost_tracks_ == 0) return 0;
  if (lost_tracks_ >= processors) return kFullLevel;
  return static_cast<Level>(lost_tracks_ * kFullLevel / processors);
}

}  // namespace tickline::analysis
