#include "analysis/common/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "analysis/common/pattern.hpp"
#include "model/error.hpp"

namespace tickline::analysis {

std::string full_name(std::string_view path, std::string_view name) {
  return path.empty() ? std::string(name) : fmt::format("({}){}", path, name);
}

std::vector<SiteId> namesakes(const store::Catalog& catalog) {
  // The placeholder site has no namesake, even if a program uses its name.
  const auto key = [&](std::uint32_t id) {
    const Site& site = catalog.sites[id];
    return std::tuple<const std::string&, const std::string&, const std::string&, bool>(
        site.name, site.path, site.group, SiteId{id} == kUnknownSite);
  };
  std::vector<std::uint32_t> by_name(catalog.sites.size());
  std::iota(by_name.begin(), by_name.end(), 0);
  std::stable_sort(by_name.begin(), by_name.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
  std::vector<SiteId> first(by_name.size());
  for (std::size_t i = 0; i < by_name.size(); ++i) {
    const bool repeats = i > 0 && key(by_name[i]) == key(by_name[i - 1]);
    first[by_name[i]] = repeats ? first[by_name[i - 1]] : SiteId{by_name[i]};
  }
  return first;
}

std::vector<bool> sites_named(const store::Catalog& catalog, const std::string& name) {
  std::vector<bool> chosen;
  chosen.reserve(catalog.sites.size());
  for (const Site& site : catalog.sites) {
    chosen.push_back(site.name == name || full_name(site.path, site.name) == name);
  }
  if (std::find(chosen.begin(), chosen.end(), true) != chosen.end()) return chosen;
  const Pattern pattern(name);
  for (const Site& site : catalog.sites) {
    if (!pattern.matches(site.name)) continue;
    throw RequestError(fmt::format("no zone is named '{}'; did you mean '{}'?", name, site.name));
  }
  throw RequestError(fmt::format("no zone is named '{}'; `tickline stats` lists the names", name));
}

std::vector<TrackId> tracks_named(const store::Catalog& catalog,
                                  const std::vector<std::string>& names) {
  std::vector<bool> chosen(catalog.tracks.size());
  const auto choose = [&](const auto& fits) {
    bool any = false;
    for (std::uint32_t id = 0; id < chosen.size(); ++id) {
      if (fits(TrackId{id})) chosen[id] = any = true;
    }
    return any;
  };
  for (const std::string& name : names) {
    const Pattern pattern(name);
    if (!choose([&](TrackId id) { return catalog[id].tid == name || catalog[id].name == name; }) &&
        !choose([&](TrackId id) {
          // "thread 12" is only a stand-in, of which "1" is no part.
          return catalog.display_name(id) == name ||
                 (!catalog[id].name.empty() && pattern.matches(catalog[id].name));
        })) {
      throw RequestError(
          fmt::format("no thread matches '{}'; `tickline info` lists the threads", name));
    }
  }
  std::vector<TrackId> tracks;
  for (std::uint32_t id = 0; id < chosen.size(); ++id) {
    const std::optional<TrackId> parent = catalog.tracks[id].parent;
    if (parent && chosen[raw(*parent)]) chosen[id] = true;
    if (chosen[id]) tracks.push_back(TrackId{id});
  }
  return tracks;
}

}  // namespace tickline::analysis
