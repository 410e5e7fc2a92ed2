#pragma once

// Gives each nanosecond of a thread's time to one use. The first that applies wins: a pause, a wait
// for a lock, being preempted, sleep, the innermost zone, and last the unknown. The self time of an
// idle or stall zone counts as sleep.

#include "analysis/why/evidence.hpp"

namespace tickline::analysis {

struct Use {
  static constexpr std::uint32_t kNothing = UINT32_MAX;

  CauseKind kind = CauseKind::kUnknown;
  // Of a zone its call path, of a lock the lock, of a pause its site, and of sleep the site of the
  // innermost zone.
  std::uint32_t id = kNothing;

  auto operator<=>(const Use&) const = default;
};

struct PartitionVisitor {
  // In time order. Neighbours differ in their use.
  std::function<void(Use use, TimeRange piece)> piece;
  // Each zone that overlaps the window, with the time for which it does.
  std::function<void(const store::Zone& zone, NodeId path, Nanos overlap_ns)> zone;
};

// If the window is a zone, call paths start there. Returns whether any thread states were known.
bool partition(Evidence& evidence, const Place& window, const PartitionVisitor& visit);

}  // namespace tickline::analysis
