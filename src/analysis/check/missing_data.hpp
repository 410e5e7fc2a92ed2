#pragma once

// Reasons why a number cannot be vouched for. Each function gives one, or an empty text.

#include <string>

#include "store/read/zones.hpp"

namespace tickline::analysis {

// Events of the selection may have been lost: dropped, damaged, cut off or past a limit.
std::string lost_events(store::Reader& reader, const store::Selection& selection);

// The group was off at some time.
std::string group_outage(const store::Catalog& catalog, const std::string& group);

}  // namespace tickline::analysis
