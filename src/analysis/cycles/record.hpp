#pragma once

// The counts and histograms of a loop, as Android keeps them for each thread.

#include <array>

#include "analysis/cycles/bin_histogram.hpp"
#include "analysis/cycles/cycles.hpp"
#include "store/summary/zone_stats.hpp"

namespace tickline::analysis {

enum LoopMeasure : std::uint8_t { kWork, kLatency, kWarmUp };
inline constexpr std::array kLoopMeasures{kWork, kLatency, kWarmUp};

template <typename Value>
using ByMeasure = std::array<Value, kLoopMeasures.size()>;

inline constexpr ByMeasure<const char*> kMeasureNames{"work", "latency", "warmup"};

// Android's, scaled from 4 ms to the period. Those for latency and warm-up give way to fitted ones
// if they do not hold the values.
Bins default_bins(LoopMeasure measure, Nanos period_ns, ValueRange values);

// What a stretch of a loop adds up to.
struct CycleRecord {
  TimeRange range;
  ByMeasure<BinHistogram> histograms;
  std::array<std::int64_t, raw(CycleClass::kOverrun) + 1> by_class{};
  std::array<std::int64_t, raw(UnderrunCause::kCalledLate) + 1> by_cause{};
  std::int64_t reported_underruns = 0;
  std::int64_t split_cycles = 0;
  Nanos unknown_ns = 0;
  // These are of the classified cycles. Their total time is the active time.
  store::ZoneStats times;
  store::ZoneStats jitter;
  store::ZoneStats load_ppm;  // Only where the end of work is known.

  std::int64_t count(CycleClass kind) const { return by_class[raw(kind)]; }
  std::int64_t count(UnderrunCause cause) const { return by_cause[raw(cause)]; }
  void add(const Cycle& cycle);
  void merge(const CycleRecord& other);
};

// The work of a classified cycle over its period, if it is known.
std::optional<double> load_of(const Cycle& cycle);

}  // namespace tickline::analysis
