#pragma once

// Where each thread was at a trigger.

#include "analysis/why/explanation.hpp"
#include "model/trigger.hpp"

namespace tickline::analysis {

struct ThreadMoment {
  TrackId track{};
  CallPath zones;
  std::optional<LockId> waits_for;
  std::vector<LockId> holds;
};

// Of the threads that were in a zone, or at a lock. The trigger's own comes first.
std::vector<ThreadMoment> threads_at(store::Reader& reader, const Trigger& trigger);

}  // namespace tickline::analysis
