#include "analysis/cycles/record.hpp"

#include <algorithm>

namespace tickline::analysis {
namespace {

constexpr double kAndroidPeriodMs = 4;
constexpr ByMeasure<Bins> kAndroidBins{{{0.25, 20, 2}, {2, 10, 10}, {5, 10, 10}}};

}  // namespace

Bins default_bins(LoopMeasure measure, Nanos period_ns, ValueRange values) {
  const Bins bins =
      kAndroidBins[measure].scaled(period_ns > 0 ? to_ms(period_ns) / kAndroidPeriodMs : 1);
  return measure == kWork || bins.hold(values) ? bins : Bins::fitted_to(values, bins.count);
}

std::optional<double> load_of(const Cycle& cycle) {
  if (!cycle.is_classified() || !cycle.pass.end_ns) return std::nullopt;
  return static_cast<double>(cycle.pass.work_ns) / static_cast<double>(cycle.pass.period_ns);
}

void CycleRecord::add(const Cycle& cycle) {
  ++by_class[raw(cycle.kind)];
  if (cycle.calls.size() > 1) ++split_cycles;
  if (cycle.kind == CycleClass::kUnknown)
    unknown_ns = saturating_add(unknown_ns, cycle.duration_ns);
  if (!cycle.is_classified()) return;
  if (cycle.kind == CycleClass::kUnderrun) ++by_cause[raw(cycle.cause)];
  if (cycle.warm_up_ns) histograms[kWarmUp].add(to_ms(*cycle.warm_up_ns));
  histograms[kWork].add(to_ms(cycle.duration_ns));
  times.add(cycle.duration_ns, 0);
  jitter.add(cycle.jitter_ns, 0);
  if (const std::optional<double> load = load_of(cycle))
    load_ppm.add(static_cast<std::int64_t>(std::min(*load * 1e6 + 0.5, 1e18)), 0);
}

void CycleRecord::merge(const CycleRecord& other) {
  for (const LoopMeasure measure : kLoopMeasures)
    histograms[measure].merge(other.histograms[measure]);
  std::ranges::transform(by_class, other.by_class, by_class.begin(), std::plus());
  std::ranges::transform(by_cause, other.by_cause, by_cause.begin(), std::plus());
  reported_underruns += other.reported_underruns;
  split_cycles += other.split_cycles;
  unknown_ns = saturating_add(unknown_ns, other.unknown_ns);
  times.merge(other.times);
  jitter.merge(other.jitter);
  load_ppm.merge(other.load_ppm);
}

}  // namespace tickline::analysis
