#pragma once

#include "analysis/cycles/cycles.hpp"

namespace tickline::analysis {

// Judges a loop that is still running. Give the result its calls, in order; each cycle is visited
// when the first call of the next pass comes.
std::function<void(const LoopEvent&)> judge_live(
    std::function<bool(Nanos first_ns, Nanos last_ns)> touches_gap,
    std::function<void(const Cycle&)> visit);

}  // namespace tickline::analysis
