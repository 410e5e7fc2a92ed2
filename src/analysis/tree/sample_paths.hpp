#pragma once

#include "analysis/tree/tree.hpp"
#include "store/summary/call_tree.hpp"

namespace tickline::analysis {

// The selected stack samples by call path. A node counts the samples at and below it, and its times
// are their running time or their page faults.
store::CallTree sample_paths(store::Reader& reader, const TreeQuery& query, TreeNames& names);

}  // namespace tickline::analysis
