#pragma once

#include "analysis/why/explanation.hpp"

namespace tickline::analysis {

// Adds the messages, plot changes and gaps of the frame's process that are in the frame or shortly
// before it, and the groups that were off.
void add_surroundings(store::Reader& reader, ProcessId process, Explanation& explanation);

}  // namespace tickline::analysis
