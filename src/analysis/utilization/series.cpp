#include "analysis/utilization/series.hpp"

#include <tuple>

namespace tickline::analysis {

Series::Builder::Builder(Nanos start_ns, std::size_t expected_steps) {
  series_.times_ns_.reserve(expected_steps + 2);
  series_.levels_.reserve(expected_steps + 2);
  series_.times_ns_.push_back(start_ns);
  series_.levels_.push_back(0);
}

void Series::Builder::set(Nanos time_ns, Level level) {
  if (series_.times_ns_.back() == time_ns) {
    series_.times_ns_.pop_back();
    series_.levels_.pop_back();
  }
  if (!series_.levels_.empty() && series_.levels_.back() == level) return;
  series_.times_ns_.push_back(time_ns);
  series_.levels_.push_back(level);
}

Series Series::Builder::finish(Nanos end_ns) && {
  if (series_.times_ns_.back() < end_ns) {
    series_.times_ns_.push_back(end_ns);
    series_.levels_.push_back(0);
  }
  series_.checkpoints_.reserve(series_.step_count() / kStepsPerCheckpoint + 1);
  Cursor cursor(series_);
  for (std::size_t step = 0; !cursor.is_at_end(); ++step, cursor.next()) {
    if (step % kStepsPerCheckpoint == 0) {
      series_.checkpoints_.push_back({cursor.loss_before(), cursor.time_ns()});
    }
    const Peak here{cursor.level(), cursor.time_ns(), cursor.next_time_ns() - cursor.time_ns()};
    Peak& peak = series_.peak_;
    if (std::tie(here.level, here.duration_ns) > std::tie(peak.level, peak.duration_ns))
      peak = here;
  }
  series_.total_loss_ = cursor.loss_before();
  return std::move(series_);
}

}  // namespace tickline::analysis
