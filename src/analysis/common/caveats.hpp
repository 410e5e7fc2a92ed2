#pragma once

#include <vector>

#include "store/read/zones.hpp"

namespace tickline::analysis {

// All that may make an answer about the selection less than the whole truth: the capture's own
// warnings, the gaps that touch the selection, unfinished zones, and a cut-off recording.
std::vector<Warning> caveats(store::Reader& reader, const store::Selection& selection);

}  // namespace tickline::analysis
