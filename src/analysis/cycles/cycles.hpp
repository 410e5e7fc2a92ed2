#pragma once

// The cycles of a loop, each held against its period. docs/cycles.md gives the rules.

#include <functional>
#include <optional>
#include <span>

#include "analysis/cycles/source.hpp"

namespace tickline::analysis {

enum class CycleClass : std::uint8_t {
  // These have no cycle time.
  kColdStart,  // It only sets the reference.
  kOffline,    // It has no deadline.
  kUnknown,    // Events are missing, so it may be several.
  // This one has a time, but no verdict.
  kWarmUp,
  // These are the classified ones.
  kOnTime,
  kExcused,  // Early, after a start or an underrun.
  kUnderrun,
  kOverrun,
};

enum class UnderrunCause : std::uint8_t {
  kUnknown,  // The end of work is not known.
  kRanLong,
  kCalledLate,
};

// One wake-up and its work. The calls into which a host splits one buffer are one pass.
struct Pass {
  TrackId track{};
  Nanos wake_ns = 0;
  std::optional<Nanos> end_ns;  // None: it was not told, or events before it are missing.
  Nanos work_ns = 0;            // Of its calls, if it has an end.
  Nanos period_ns = 0;          // Of its calls together. 0: no deadline.
  Nanos longest_period_ns = 0;  // Of one call.
};

// The time from one pass to the next.
struct Cycle {
  std::int64_t index = 0;  // From 0, among all the loop's passes.
  Pass pass;
  Pass previous;                     // The first cycle's is its own pass.
  std::span<const LoopEvent> calls;  // Of `pass`. Valid during the visit.

  // If so, it runs between ends of work and holds the work of `pass`. If not, it runs between
  // wake-ups and holds the work of `previous`.
  bool is_between_ends = false;
  Nanos start_ns = 0;  // It belongs to the range that holds this.
  Nanos duration_ns = 0;
  Nanos period_ns = 0;  // What it is held against.
  Nanos jitter_ns = 0;  // How far the time between the wake-ups is from the period.

  CycleClass kind = CycleClass::kColdStart;
  UnderrunCause cause = UnderrunCause::kUnknown;
  // At the load of the latest earlier cycle that was neither early nor late.
  Nanos usual_work_ns = 0;
  std::optional<Nanos> warm_up_ns;  // If it ends a warm-up: how long that took.

  bool has_time() const { return kind >= CycleClass::kWarmUp; }
  bool is_classified() const { return kind >= CycleClass::kOnTime; }
  const Pass& working_pass() const { return is_between_ends ? pass : previous; }
};

// A longer cycle is an underrun.
Nanos underrun_limit_ns(Nanos period_ns);
UnderrunCause cause_of_lateness(const Cycle& cycle);

const char* class_name(CycleClass kind);
const char* cause_name(UnderrunCause cause);

struct CycleVisitor {
  std::function<void(const Cycle&)> cycle;
  // Latencies and the driver's underruns. They may come a little ahead of the cycles. Optional.
  std::function<void(const LoopEvent&)> report;
};

// From the loop's start, since a verdict depends on the cycles before it, and at least to the last
// cycle that starts before `to_ns`.
void for_each_cycle(store::Reader& reader, const LoopSource& source, const CycleVisitor& visit,
                    Nanos to_ns = INT64_MAX);

}  // namespace tickline::analysis
