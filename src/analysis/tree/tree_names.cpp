#include "analysis/tree/tree_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/names.hpp"
#include "analysis/common/pattern.hpp"
#include "model/error.hpp"

namespace tickline::analysis {
namespace {

// "ns::load" names "ns::load(char const*)" too.
bool is_named(std::string_view function, std::string_view name) {
  return function == name || (function.starts_with(name) && function[name.size()] == '(');
}

}  // namespace

TreeNames::TreeNames(const store::Catalog& catalog)
    : catalog_(&catalog), namesakes_(namesakes(catalog)) {}

SiteId TreeNames::add_function(const Symbol& symbol) {
  const auto [entry, is_new] =
      function_ids_.try_emplace({symbol.function, symbol.module}, static_cast<SiteId>(size()));
  if (is_new) functions_.push_back(symbol);
  return entry->second;
}

const Symbol* TreeNames::function(SiteId id) const {
  return raw(id) < catalog_->sites.size() ? nullptr : &functions_[raw(id) - catalog_->sites.size()];
}

const std::string& TreeNames::name(SiteId id) const {
  const Symbol* symbol = function(id);
  return symbol ? symbol->function : (*catalog_)[id].name;
}

std::vector<bool> TreeNames::named(const std::string& name) const {
  if (functions_.empty()) return sites_named(*catalog_, name);
  std::vector<bool> chosen;
  chosen.reserve(size());
  for (const Site& site : catalog_->sites) {
    chosen.push_back(site.name == name || full_name(site.path, site.name) == name);
  }
  for (const Symbol& symbol : functions_) chosen.push_back(is_named(symbol.function, name));
  if (std::find(chosen.begin(), chosen.end(), true) != chosen.end()) return chosen;

  std::string message = fmt::format("no zone or sampled function is named '{}'", name);
  const Pattern pattern(name);
  const auto like = std::find_if(functions_.begin(), functions_.end(), [&](const Symbol& symbol) {
    return pattern.matches(symbol.function);
  });
  if (like != functions_.end()) message += fmt::format("; did you mean '{}'?", like->function);
  throw RequestError(message);
}

}  // namespace tickline::analysis
