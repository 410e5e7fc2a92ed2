#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/read/catalog.hpp"

namespace tickline::analysis {

// `(path)name`, or the name alone if there is no path.
std::string full_name(std::string_view path, std::string_view name);

// For each site, the first site with the same group, path and name.
std::vector<SiteId> namesakes(const store::Catalog& catalog);

// For each site, whether its name or its full name is this. Throws if none is.
std::vector<bool> sites_named(const store::Catalog& catalog, const std::string& name);

// The tracks, ascending, of the threads that have one of these as their id or whole name, or else
// match it as a Pattern. Throws if one names no thread.
std::vector<TrackId> tracks_named(const store::Catalog& catalog,
                                  const std::vector<std::string>& names);

}  // namespace tickline::analysis
