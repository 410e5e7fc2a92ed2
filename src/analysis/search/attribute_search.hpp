#pragma once

#include "analysis/search/hit_list.hpp"
#include "analysis/search/matcher.hpp"

namespace tickline::analysis {

// An attribute is one hit if its key or its value matches. A value that was replaced is none.
void search_attributes(store::Reader& reader, const SearchQuery& query, Matcher& matcher,
                       HitList& hits);

}  // namespace tickline::analysis
