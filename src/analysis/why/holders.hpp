#pragma once

#include "analysis/why/profile.hpp"

namespace tickline::analysis {

// Who kept a thread waiting for a lock in these stretches of its time, then who kept that one
// waiting, and so on for a few steps. Empty if no holder was recorded.
std::vector<Holder> find_holders(Evidence& evidence, LockId lock, std::vector<Place> waits);

}  // namespace tickline::analysis
