#pragma once

// Who answers for a wait. For a lock it is the one hold that overlaps the wait the longest, then
// the earliest; a shared hold never stops a shared wait. For a condition it is the last
// notification during a wait that was woken.

#include <optional>
#include <vector>

#include "model/activity.hpp"
#include "store/reader.hpp"

namespace tickline::analysis {

inline Nanos length_ns(const LockEvent& event) {
  return saturating_subtract(event.end_ns, event.start_ns);
}

Nanos overlap_ns(const LockEvent& a, const LockEvent& b);

// Replaces `best` if the candidate, an event of the same lock, has the better claim.
void consider_holder(const LockEvent& wait, const LockEvent& candidate,
                     std::optional<LockEvent>& best);

// Reads the wait's stretch of every thread of its process. For many waits see HolderSweep.
std::optional<LockEvent> find_holder(store::Reader& reader, const LockEvent& wait);

// The holder's zones, outermost first, that cover at least half of its overlap with the wait.
std::vector<SiteId> holder_zones(store::Reader& reader, const LockEvent& wait,
                                 const LockEvent& holder);
// The zones in which the event starts.
std::vector<SiteId> zones_around(store::Reader& reader, const LockEvent& event);

}  // namespace tickline::analysis
