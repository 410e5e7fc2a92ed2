#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/common/pattern.hpp"
#include "analysis/search/search.hpp"
#include "store/search/text_set.hpp"

namespace tickline::analysis {

// A pattern, tried once on each of a capture's sites and texts.
class Matcher {
 public:
  Matcher(store::Reader& reader, const SearchQuery& query);

  // Tries `(path)text`.
  bool matches(std::string_view path, std::string_view text);

  // The name of a labelled zone is a format, whose conversions are no text that the program gave:
  // "draw %s" is found by "draw" and by its whole name, but not by "%" or "s".
  bool matches_site(std::uint32_t site, bool is_labelled) const {
    const std::size_t at = std::size_t{site} * 2 + (is_labelled ? 1 : 0);
    return at < sites_.size() && sites_[at];
  }
  // Empty unless the query wants labels or attributes.
  const store::TextSet& texts() const { return texts_; }
  // If false, no number, `true` or `false` matches.
  bool may_match_number() const { return may_match_number_; }

 private:
  Pattern pattern_;
  std::string folded_;
  std::vector<bool> sites_;
  store::TextSet texts_;
  bool may_match_number_ = false;
};

}  // namespace tickline::analysis
