#pragma once

#include <string>
#include <string_view>

#include "analysis/common/pattern.hpp"

namespace tickline::analysis {

// Chooses zones and stats by what they are called. By default it has all.
class NameFilter {
 public:
  NameFilter() : NameFilter("", "") {}
  // A Pattern for the full name or the label, and a path that they must be at or below.
  NameFilter(std::string_view pattern, std::string_view top_path);

  bool has(std::string_view path, std::string_view name, std::string_view label = {}) const;

 private:
  bool has_pattern_;
  Pattern pattern_;
  std::string top_path_;
};

}  // namespace tickline::analysis
