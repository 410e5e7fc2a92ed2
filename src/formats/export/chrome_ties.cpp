#include "formats/export/chrome_ties.hpp"

#include <algorithm>

namespace tickline::formats {

ChromeTies::Nudge ChromeTies::place(Nanos start_ns, Nanos duration_ns) {
  constexpr int kShortestSteps = 1;
  constexpr int kLateSteps = kShortestSteps + 1;
  constexpr int kMaxEarlySteps = kStepsPerNs / 2 - 1 - kLateSteps;
  has_fractions_ |= start_ns % 1000 != 0 || duration_ns % 1000 != 0;
  while (!open_.empty() && open_.back().time_ns <= start_ns) {
    latest_end_ns_ = open_.back().time_ns;
    open_.pop_back();
  }
  const int late_steps =
      has_fractions_ && start_ns == latest_end_ns_ && start_ns >= 0 ? kLateSteps : 0;
  if (duration_ns == 0) return {late_steps, kShortestSteps};

  End end{saturating_add(start_ns, duration_ns), 0};
  if (has_fractions_ && !open_.empty() && open_.back().time_ns == end.time_ns) {
    end.early_steps = std::min(open_.back().early_steps + 1, kMaxEarlySteps);
  }
  open_.push_back(end);
  return {late_steps, -late_steps - end.early_steps};
}

}  // namespace tickline::formats
