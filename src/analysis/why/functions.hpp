#pragma once

#include "analysis/why/growth.hpp"

namespace tickline::analysis {

// From the stack samples of its uses, gives the cause its page faults and the functions that grew.
void add_sampled_growth(Evidence& evidence, const Comparison& comparison, Suspect& suspect);

}  // namespace tickline::analysis
