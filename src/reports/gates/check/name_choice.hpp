#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/diff/series.hpp"
#include "reports/gates/check/trial.hpp"

namespace tickline::reports {

// Whether the whole text fits the pattern, in which `*` stands for any run of characters.
bool fits_wildcard(std::string_view pattern, std::string_view text);

// What a budget is about: a name or a full name, which may have wildcards, and perhaps a group.
struct NameChoice {
  std::string noun;  // "zone".
  std::string pattern;
  std::optional<std::string> group;

  // Those that have this very name or, if there are none, fit it as a pattern. Throws a
  // RequestError if there are none either.
  std::vector<analysis::SeriesName> among(const std::vector<analysis::SeriesName>& names,
                                          const store::Catalog& catalog) const;
  template <typename Value>
  std::vector<analysis::SeriesName> among(const std::map<analysis::SeriesName, Value>& named,
                                          const store::Catalog& catalog) const {
    std::vector<analysis::SeriesName> names;
    names.reserve(named.size());
    for (const auto& entry : named) names.push_back(entry.first);
    return among(names, catalog);
  }

  bool fits(const analysis::SeriesName& name) const;
  bool has_wildcard() const { return pattern.find('*') != std::string::npos; }
  // A group that was off leaves no names, so a wildcard cannot know what it has missed.
  std::string unseen_groups(const store::Catalog& catalog) const;
  [[noreturn]] void fail_as_idle() const;
};

// Its doubt is `lost`, if that is set, or else that its group was off.
Subject subject_of(const analysis::SeriesName& name, const store::Catalog& catalog,
                   const std::string& lost);

}  // namespace tickline::reports
