#include "analysis/search/matcher.hpp"

#include <algorithm>

#include "analysis/common/names.hpp"

namespace tickline::analysis {
namespace {

// Puts a byte that is never part of UTF-8 in place of each of printf's conversions.
std::string without_conversions(std::string_view format) {
  std::string text;
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      text += format[at];
      continue;
    }
    at = std::min(format.find_first_not_of("-+ #0123456789.*'hlLjzt", at + 1), format.size() - 1);
    text += format[at] == '%' ? '%' : '\xff';
  }
  return text;
}

}  // namespace

Matcher::Matcher(store::Reader& reader, const SearchQuery& query) : pattern_(query.pattern) {
  const std::string whole = folded(query.pattern);
  for (const Site& site : reader.catalog().sites) {
    const bool is_placeholder = sites_.empty();
    const bool plain = !is_placeholder && matches(site.path, site.name);
    const bool is_whole_name =
        plain && (whole == folded(site.name) || whole == folded(full_name(site.path, site.name)));
    sites_.push_back(plain);
    sites_.push_back(is_whole_name ||
                     (plain && matches(site.path, without_conversions(site.name))));
  }
  if (query.wants(HitKind::kLabel) || query.wants(HitKind::kAttribute)) {
    texts_ = store::find_texts(reader, [this](std::string_view text) { return matches("", text); });
  }
  may_match_number_ = whole.find_first_not_of("0123456789.e+-*") == std::string::npos;
  for (const char* word : {"true", "false", "-inf", "-nan"}) {
    may_match_number_ |= pattern_.matches(word);
  }
}

bool Matcher::matches(std::string_view path, std::string_view text) {
  folded_.clear();
  if (!path.empty()) {
    folded_ += '(';
    append_folded(path, folded_);
    folded_ += ')';
  }
  append_folded(text, folded_);
  return pattern_.matches_folded(folded_);
}

}  // namespace tickline::analysis
