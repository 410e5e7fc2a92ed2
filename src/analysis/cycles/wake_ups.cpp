#include "analysis/cycles/wake_ups.hpp"

#include <algorithm>
#include <cmath>

namespace tickline::analysis {
namespace {

constexpr double kDeviationsInRun = 5;
constexpr double kFastLoopBelowNs = 10e6;
constexpr Nanos kHistogramSpanNs = 600'000'000'000;

}  // namespace

Nanos jiffy_for(Nanos period_ns) {
  Nanos jiffy_ns = 100'000;
  while (period_ns > 0 && jiffy_ns > 1 && period_ns < 10 * jiffy_ns) jiffy_ns /= 10;
  return jiffy_ns;
}

bool PeakRule::add(double gap) {
  gap_sum_ += gap;
  ++gap_count_;
  if (run_.count == 0) run_.mean = gap;
  const double distance = gap - run_.mean;
  const double allowed =
      run_.deviation == 0 ? gap_sum_ / gap_count_ : kDeviationsInRun * run_.deviation;
  if (std::abs(distance) >= allowed) {
    run_ = {};
    return true;
  }
  run_.mean += distance / ++run_.count;
  run_.squares += distance * (gap - run_.mean);
  run_.deviation = run_.count < 2 ? 0 : std::sqrt(run_.squares / (run_.count - 1));
  return false;
}

void WakeUps::add_interval(Nanos start_ns, Nanos end_ns) {
  const Nanos interval_ns = end_ns - start_ns;
  const auto interval = static_cast<double>(interval_ns);
  // As a step, so that a steady loop's mean stays exactly on its period.
  const double mean = mean_ns_ ? *mean_ns_ + 0.001 * (interval - *mean_ns_) : interval;
  mean_ns_ = mean;
  const bool is_listed = range_.contains(start_ns);
  if (interval_ns > 0 && interval >= (mean < kFastLoopBelowNs ? 1.8 : 2.0) * mean) {
    const Outlier outlier{start_ns, interval_ns, elapsed_ns_};
    const bool is_peak = peak_rule_.add(static_cast<double>(elapsed_ns_));
    if (is_listed) outliers.add(outlier);
    if (is_listed && is_peak) peaks.add(outlier);
    elapsed_ns_ = 0;
  }
  elapsed_ns_ = saturating_add(elapsed_ns_, interval_ns);
  if (is_listed) count(interval_ns, end_ns);
}

void WakeUps::count(Nanos interval_ns, Nanos end_ns) {
  if (end_ns >= next_histogram_ns_) {
    histograms.add({end_ns});
    const Nanos into_range_ns = end_ns - std::max<Nanos>(range_.from_ns, 0);
    next_histogram_ns_ = saturating_add(
        end_ns, every_ns_ ? *every_ns_ - into_range_ns % *every_ns_ : kHistogramSpanNs);
  }
  WakeUpHistogram& histogram = histograms.last();
  histogram.end_ns = end_ns;
  histogram.jiffies.add(interval_ns / jiffy_ns);
}

}  // namespace tickline::analysis
