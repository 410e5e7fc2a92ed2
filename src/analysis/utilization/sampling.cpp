#include "analysis/utilization/sampling.hpp"

#include <cmath>

#include "analysis/utilization/minimum.hpp"

namespace tickline::analysis {
namespace {

// In [0, 1). A regular grid could fall in step with a collector that runs on a timer.
double scatter(std::uint64_t stratum) {
  std::uint64_t bits = stratum + 1;
  for (int round = 0; round < 3; ++round) {
    bits *= 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio.
    bits ^= bits >> 29;
  }
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

Nanos starts_ns(const Series& series, Nanos window_ns) {
  return series.length_ns() - series.fitted(window_ns);
}

}  // namespace

double start_time_ns(std::span<const Series> all, Nanos window_ns) {
  double total_ns = 0;
  for (const Series& series : all) total_ns += static_cast<double>(starts_ns(series, window_ns));
  return total_ns;
}

WindowSample::WindowSample(std::span<const Series> all, Nanos window_ns, std::size_t count) {
  if (window_ns <= 0) {
    minimum_ = {};
    return;
  }
  const double stratum_ns = start_time_ns(all, window_ns) / static_cast<double>(count);
  double offset_ns = 0;
  for (const Series& series : all) {
    const Nanos fitted_ns = series.fitted(window_ns);
    const double at_peak = utilization_of(loss_at_peak(series, fitted_ns), fitted_ns);
    minimum_.high = std::min(minimum_.high, at_peak);
    if (series.length_ns() <= window_ns) continue;
    draw(series, window_ns, offset_ns, stratum_ns);
    offset_ns += static_cast<double>(starts_ns(series, window_ns));
  }
  std::sort(means_.begin(), means_.end());
  if (!means_.empty()) minimum_.high = std::min(minimum_.high, means_.front());
  minimum_.low = std::min(minimum_.low, minimum_.high);
  minimum_.value = minimum_.high;
}

// The strata run on through all series; `offset_ns` is where this one's starts begin among them.
void WindowSample::draw(const Series& series, Nanos window_ns, double offset_ns,
                        double stratum_ns) {
  const auto length_ns = static_cast<double>(starts_ns(series, window_ns));
  const Nanos last_start_ns = series.end_ns() - window_ns;
  const auto place_ns = [&](double strata) { return strata * stratum_ns - offset_ns; };
  const auto start_at = [&](double at_ns) {
    if (at_ns >= length_ns) return last_start_ns;
    return std::min<Nanos>(series.start_ns() + std::llround(std::max(at_ns, 0.0)), last_start_ns);
  };
  WindowProbe drawn(series);
  WindowProbe around(series);
  Loss most = 0;
  Nanos first_ns = series.start_ns();
  for (auto stratum = static_cast<std::uint64_t>(offset_ns / stratum_ns); first_ns < last_start_ns;
       ++stratum) {
    const Nanos last_ns = start_at(place_ns(static_cast<double>(stratum + 1)));
    most = std::max(most, around.loss_between(first_ns, last_ns + window_ns));
    first_ns = last_ns;
    const double at_ns = place_ns(static_cast<double>(stratum) + scatter(stratum));
    if (at_ns < 0 || at_ns >= length_ns) continue;
    const Nanos start_ns = start_at(at_ns);
    means_.push_back(utilization_of(drawn.loss_between(start_ns, start_ns + window_ns), window_ns));
  }
  most = std::min(most, loss_of(series.peak().level, window_ns));
  minimum_.low = std::min(minimum_.low, utilization_of(most, window_ns));
}

BandedValue WindowSample::quantile(double share, double deviations) const {
  if (means_.empty()) return minimum_;
  const auto count = static_cast<double>(means_.size());
  const auto at_rank = [&](double rank) {
    if (rank < 1) return minimum_.low;
    return rank > count ? 1.0 : means_[static_cast<std::size_t>(rank) - 1];
  };
  // One more rank each way makes up for the skew of a rare share.
  const double margin = deviations * std::sqrt(count * share * (1 - share)) + 1;
  return {at_rank(std::max(1.0, std::ceil(count * share))),
          at_rank(std::floor(count * share - margin)), at_rank(std::ceil(count * share + margin))};
}

}  // namespace tickline::analysis
