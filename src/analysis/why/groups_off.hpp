#pragma once

#include "analysis/why/explanation.hpp"

namespace tickline::analysis {

// The stat groups that were off in the process during the frame or those it was compared with.
std::vector<GroupOff> find_groups_off(store::Reader& reader, ProcessId process,
                                      const Explanation& explanation);

}  // namespace tickline::analysis
