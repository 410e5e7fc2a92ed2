#pragma once

#include <map>
#include <string>
#include <vector>

#include "store/read/catalog.hpp"

namespace tickline::analysis {

// What the nodes of a call tree are called. Functions get the ids after the last site's, so that
// one tree can hold both.
class TreeNames {
 public:
  explicit TreeNames(const store::Catalog& catalog);

  // Functions merge by name and module.
  SiteId add_function(const Symbol& symbol);

  std::size_t size() const { return catalog_->sites.size() + functions_.size(); }
  // Null for a zone.
  const Symbol* function(SiteId id) const;
  const std::string& name(SiteId id) const;
  // The id that stands for all of its name.
  SiteId merged(SiteId id) const { return function(id) ? id : namesakes_[raw(id)]; }
  // For each id, whether it has this name. Throws a RequestError if none has.
  std::vector<bool> named(const std::string& name) const;

 private:
  const store::Catalog* catalog_;
  std::vector<SiteId> namesakes_;
  std::vector<Symbol> functions_;
  std::map<std::pair<std::string, std::string>, SiteId> function_ids_;
};

}  // namespace tickline::analysis
