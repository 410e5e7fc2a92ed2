#include "analysis/stats/name_filter.hpp"

#include "analysis/common/names.hpp"

namespace tickline::analysis {

NameFilter::NameFilter(std::string_view pattern, std::string_view top_path)
    : has_pattern_(!pattern.empty()),
      pattern_(pattern),
      top_path_(top_path.substr(0, top_path.find_last_not_of('/') + 1)) {}

bool NameFilter::has(std::string_view path, std::string_view name, std::string_view label) const {
  const bool is_at_or_below = top_path_.empty() || path == top_path_ ||
                              (path.starts_with(top_path_) && path[top_path_.size()] == '/');
  return is_at_or_below && (!has_pattern_ || pattern_.matches(full_name(path, name)) ||
                            (!label.empty() && pattern_.matches(label)));
}

}  // namespace tickline::analysis
