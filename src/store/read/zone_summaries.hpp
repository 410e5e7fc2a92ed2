#pragma once

// Statistics of the finished zones that a selection holds. Each gives what a pass over
// for_each_zone() would, but reads summaries wherever the selection covers a whole stretch.

#include <functional>

#include "store/read/zones.hpp"
#include "store/summary/call_tree.hpp"
#include "store/summary/site_table.hpp"

namespace tickline::store {

SiteTable stats_by_site(Reader& reader, const Selection& selection);

// Visits the tracks that have any, in rising order. Quiet tracks share their summaries, so their
// blocks are read.
void stats_by_track(Reader& reader, const Selection& selection,
                    const std::function<void(TrackId, const SiteTable&)>& visit);

// The tree may have nodes that count nothing: unfinished zones, and those outside the selection.
CallTree call_tree(Reader& reader, const Selection& selection);

}  // namespace tickline::store
