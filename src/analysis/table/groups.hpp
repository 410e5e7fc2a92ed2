#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "store/read/catalog.hpp"

namespace tickline::analysis {

struct GroupSummary : Group {
  std::int64_t zones = 0;  // Distinct names, not instances.
  std::int64_t stats = 0;
};

// By category, sort order and name; then those that sites or plots name but nobody declared.
std::vector<GroupSummary> list_groups(const store::Catalog& catalog);

// The groups that a user asked for. With none asked for, it has all.
class GroupFilter {
 public:
  GroupFilter() = default;
  // Each word is a name or an identifier in any case, or "" for what has no group. Throws a
  // RequestError if it is none of these.
  GroupFilter(const store::Catalog& catalog, const std::vector<std::string>& words);

  bool has(const std::string& group) const { return names_.empty() || names_.contains(group); }
  const std::set<std::string>& names() const { return names_; }

 private:
  std::set<std::string> names_;
};

// Where a group's rows go among those of the others. What has no group comes first.
class GroupOrder {
 public:
  explicit GroupOrder(const store::Catalog& catalog);

  std::size_t operator()(const std::string& group) const;

 private:
  std::map<std::string, std::size_t> positions_;
};

// Adds one warning if any of these groups was ever off.
void warn_of_groups_off(const store::Catalog& catalog, const std::set<std::string>& groups,
                        std::vector<Warning>& warnings);

}  // namespace tickline::analysis
