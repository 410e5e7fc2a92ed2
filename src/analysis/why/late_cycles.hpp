#pragma once

// Picks cycles of a loop to explain, with the on-time ones around them, in one pass.

#include <array>
#include <memory>

#include "analysis/cycles/violations.hpp"
#include "analysis/why/typical_frames.hpp"

namespace tickline::analysis {

struct LateCycle {
  using Run = std::shared_ptr<const std::vector<SeriesFrame>>;

  const LoopSource* source = nullptr;
  Cycle cycle;                       // Without its calls.
  std::optional<Nanos> reported_ns;  // When the driver reported an underrun that is put down to it.
  std::array<Run, 2> neighbours;     // On-time cycles from before it, and from around it.

  // On the thread that did its work.
  SeriesFrame window() const;
  WorkWindow work_window() const;
  Nanos excess_ns() const { return saturating_subtract(cycle.duration_ns, cycle.period_ns); }
  // Whether it is longer than a steady cycle may be. An underrun is far longer.
  bool is_late() const { return excess_ns() > cycle.period_ns / 4; }
  bool is_underrun() const { return cycle.kind == CycleClass::kUnderrun || reported_ns; }
  // The neighbours whose length is closest to its period.
  Baseline baseline() const;
};

struct LateCycles {
  std::vector<LateCycle> kept;  // Longest over its period first.
  std::int64_t matches = 0;
  std::int64_t cycles = 0;  // All the loop's, with or without a time.
};

// Of the cycles that have a time and that `is_wanted` takes, it keeps the worst `limit`.
// The driver notices an underrun late, so its report goes to the worst of the last few cycles.
LateCycles find_late_cycles(store::Reader& reader, const LoopSource& source,
                            const std::function<bool(const LateCycle&)>& is_wanted,
                            std::size_t limit);

}  // namespace tickline::analysis
