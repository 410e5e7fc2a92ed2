#include "analysis/table/groups.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/common/pattern.hpp"
#include "model/error.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kNamesInAWarning = 8;

}  // namespace

std::vector<GroupSummary> list_groups(const store::Catalog& catalog) {
  using Names = std::set<std::pair<std::string_view, std::string_view>>;
  struct Members {
    Names zones;
    Names stats;
  };
  std::map<std::string, Members> members;
  for (const Site& site : catalog.sites) {
    if (!site.group.empty()) members[site.group].zones.emplace(site.path, site.name);
  }
  for (const Plot& plot : catalog.plots) {
    if (plot.group.empty() || plot.kind == PlotKind::kCalls) continue;
    members[plot.group].stats.emplace(plot.path, plot.name);
  }

  std::vector<GroupSummary> groups;
  for (const Group& group : catalog.groups) {
    const Members& own = members[group.name];
    groups.push_back({group, std::ssize(own.zones), std::ssize(own.stats)});
    members.erase(group.name);
  }
  for (const auto& [name, own] : members) {
    groups.push_back({{name}, std::ssize(own.zones), std::ssize(own.stats)});
  }
  return groups;
}

GroupFilter::GroupFilter(const store::Catalog& catalog, const std::vector<std::string>& words) {
  if (words.empty()) return;
  const std::vector<GroupSummary> groups = list_groups(catalog);
  for (const std::string& word : words) {
    const auto choose = [&](const auto& fits) {
      bool any = false;
      for (const Group& group : groups) {
        if (!fits(group)) continue;
        names_.insert(group.name);
        any = true;
      }
      return any;
    };
    if (word.empty()) {
      names_.insert("");
    } else if (!choose([&](const Group& group) { return group.name == word; }) &&
               !choose([wanted = folded(word)](const Group& group) {
                 return folded(group.name) == wanted || folded(group.identifier) == wanted;
               })) {
      throw RequestError(fmt::format("no group is named '{}'; `tickline groups` lists them", word));
    }
  }
}

GroupOrder::GroupOrder(const store::Catalog& catalog) {
  positions_[""] = 0;
  for (const Group& group : catalog.groups) positions_.try_emplace(group.name, positions_.size());
}

std::size_t GroupOrder::operator()(const std::string& group) const {
  const auto found = positions_.find(group);
  return found == positions_.end() ? positions_.size() : found->second;
}

void warn_of_groups_off(const store::Catalog& catalog, const std::set<std::string>& groups,
                        std::vector<Warning>& warnings) {
  std::vector<std::string> names;
  for (const Group& group : catalog.groups) {
    if (group.was_ever_off && groups.contains(group.name)) names.push_back(group.name);
  }
  const std::int64_t count = std::ssize(names);
  if (count == 0) return;
  if (names.size() > kNamesInAWarning) {
    names.resize(kNamesInAWarning);
    names.emplace_back("...");
  }
  warnings.push_back(
      {"group_off",
       fmt::format("{} {} {} off for some or all of the recording, so figures may be too low",
                   count == 1 ? "Group" : "Groups", fmt::join(names, ", "),
                   count == 1 ? "was" : "were"),
       count});
}

}  // namespace tickline::analysis
