#include "reports/gates/check/name_choice.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>

#include "analysis/check/missing_data.hpp"
#include "analysis/common/names.hpp"
#include "analysis/common/pattern.hpp"
#include "model/error.hpp"
#include "reports/gates/quantity_text.hpp"

namespace tickline::reports {
namespace {

using analysis::full_name;
using analysis::SeriesName;

bool is_in(const std::optional<std::string>& wanted, const std::string& group) {
  return !wanted || strcasecmp(wanted->c_str(), group.c_str()) == 0;
}

std::string hint_for(const NameChoice& choice, const std::vector<SeriesName>& names,
                     const store::Catalog& catalog) {
  const analysis::Pattern loosely(choice.pattern);
  for (const SeriesName& name : names) {
    if (!loosely.matches(full_name(name.path, name.name))) continue;
    return fmt::format("; there is {}", series_title(name));
  }
  for (const Group& group : catalog.groups) {
    if (!group.was_ever_off || !is_in(choice.group, group.name)) continue;
    return fmt::format("; note that the group '{}' was off", group.name);
  }
  return {};
}

}  // namespace

bool fits_wildcard(std::string_view pattern, std::string_view text) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  while ((star = pattern.find('*')) != std::string_view::npos) {
    const std::size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return text.ends_with(pattern);
}

bool NameChoice::fits(const SeriesName& name) const {
  return is_in(group, name.group) && (fits_wildcard(pattern, name.name) ||
                                      fits_wildcard(pattern, full_name(name.path, name.name)));
}

std::vector<SeriesName> NameChoice::among(const std::vector<SeriesName>& names,
                                          const store::Catalog& catalog) const {
  std::vector<SeriesName> fitting;
  std::vector<SeriesName> exact;
  for (const SeriesName& name : names) {
    if (!fits(name)) continue;
    fitting.push_back(name);
    if (name.name == pattern || full_name(name.path, name.name) == pattern) exact.push_back(name);
  }
  if (fitting.empty()) {
    throw RequestError(fmt::format("no {} matches '{}'{}{}", noun, pattern,
                                   group ? fmt::format(" in the group '{}'", *group) : "",
                                   hint_for(*this, names, catalog)));
  }
  return exact.empty() || pattern == "*" ? fitting : exact;
}

std::string NameChoice::unseen_groups(const store::Catalog& catalog) const {
  if (!has_wildcard()) return {};
  for (const Group& known : catalog.groups) {
    if (!known.was_ever_off || !is_in(group, known.name) || (known.is_verbose && !group)) continue;
    return analysis::group_outage(catalog, known.name);
  }
  return {};
}

void NameChoice::fail_as_idle() const {
  throw RequestError(
      fmt::format("no {} that matches '{}' has anything to measure in the range", noun, pattern));
}

Subject subject_of(const SeriesName& name, const store::Catalog& catalog, const std::string& lost) {
  return {series_title(name), lost.empty() ? analysis::group_outage(catalog, name.group) : lost};
}

}  // namespace tickline::reports
