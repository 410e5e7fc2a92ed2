#include "analysis/utilization/curve.hpp"

#include <cmath>

#include "analysis/utilization/distribution.hpp"
#include "analysis/utilization/minimum.hpp"
#include "store/worker_pool.hpp"

namespace tickline::analysis {
namespace {

constexpr int kPoints = 100;
constexpr Nanos kWidestRatio = 1'000'000;

std::pair<Nanos, Nanos> default_range(std::span<const Series> all) {
  Nanos start_ns = INT64_MAX;
  Nanos end_ns = INT64_MIN;
  Series::Peak peak;
  for (const Series& series : all) {
    start_ns = std::min(start_ns, series.start_ns());
    end_ns = std::max(end_ns, series.end_ns());
    if (series.peak().level >= peak.level) peak = series.peak();
  }
  const Nanos span_ns = end_ns - start_ns;
  for (const Nanos unit_ns : {1'000'000'000, 1'000'000, 1'000}) {
    if (unit_ns > span_ns / 2 || minimum_utilization(all, unit_ns) >= 1e-4) continue;
    return {unit_ns, std::min(unit_ns * kWidestRatio, span_ns)};
  }
  // Nothing stops the whole application. The curve is flat up to the length of the deepest dip.
  const Nanos flat_ns = std::max(std::min(peak.duration_ns, span_ns / 100), span_ns / kWidestRatio);
  Nanos least_ns = 1;
  while (least_ns <= flat_ns / 10) least_ns *= 10;
  return {least_ns, span_ns};
}

CurvePoint point_at(std::span<const Series> all, Nanos window_ns, const CurveRequest& request) {
  CurvePoint point{window_ns};
  if (request.samples > 0) {
    const WindowSample sample(all, window_ns, request.samples);
    point.mmu = sample.minimum();
    for (const double share : request.shares) point.quantiles.push_back(sample.quantile(share));
    return point;
  }
  const double mmu = minimum_utilization(all, window_ns);
  point.mmu = BandedValue::exactly(mmu);
  for (const double value : utilization_quantiles(all, window_ns, mmu, request.shares)) {
    point.quantiles.push_back(BandedValue::exactly(value));
  }
  if (request.wants_bounded) point.bounded = bounded_utilization(all, window_ns, mmu);
  return point;
}

}  // namespace

std::vector<Nanos> default_windows(std::span<const Series> all) {
  if (all.empty()) return {};
  const auto [least_ns, most_ns] = default_range(all);
  const double ratio = static_cast<double>(most_ns) / static_cast<double>(least_ns);
  std::vector<Nanos> windows_ns{least_ns};
  for (int index = 1; index < kPoints - 1; ++index) {
    const double factor = std::pow(ratio, static_cast<double>(index) / (kPoints - 1));
    // The nudge keeps a size that is whole from being cut to the one below.
    const auto size_ns = static_cast<Nanos>(static_cast<double>(least_ns) * factor * (1 + 1e-14));
    if (size_ns > windows_ns.back() && size_ns < most_ns) windows_ns.push_back(size_ns);
  }
  if (most_ns > least_ns) windows_ns.push_back(most_ns);
  return windows_ns;
}

std::vector<CurvePoint> utilization_curve(std::span<const Series> all,
                                          std::span<const Nanos> windows_ns,
                                          const CurveRequest& request,
                                          const std::function<void(double)>& progress) {
  std::vector<CurvePoint> points(windows_ns.size());
  store::WorkerPool workers;
  std::vector<std::future<void>> jobs;
  jobs.reserve(points.size());
  for (std::size_t index = 0; index < points.size(); ++index) {
    jobs.push_back(
        workers.submit([&, index] { points[index] = point_at(all, windows_ns[index], request); }));
  }
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    workers.wait(jobs[index]);
    if (progress) progress(static_cast<double>(index + 1) / static_cast<double>(jobs.size()));
  }
  return points;
}

}  // namespace tickline::analysis
