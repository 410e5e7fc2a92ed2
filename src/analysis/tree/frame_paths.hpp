#pragma once

// The zones of a query's frames, by call path.

#include "analysis/tree/tree.hpp"
#include "store/summary/call_tree.hpp"

namespace tickline::analysis {

store::CallTree summed_frame_paths(store::Reader& reader, const TreeQuery& query);

// Maxima do not add up, so this tree already has the query's root and shape: each node holds the
// most that its row has in the tree of any one frame.
store::CallTree maximum_frame_rows(store::Reader& reader, const TreeQuery& query,
                                   const TreeNames& names);

}  // namespace tickline::analysis
