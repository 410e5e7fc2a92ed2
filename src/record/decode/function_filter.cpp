#include "record/decode/function_filter.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace tickline::record {
namespace {

// "(anonymous namespace)::Mesh::draw(int) const" becomes "Mesh::draw".
std::string as_written(std::string name) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(kAnonymous)) != std::string::npos;)
    name.erase(at, kAnonymous.size());
  int open_brackets = 0;
  for (std::size_t at = name.rfind(')') + 1; at-- > 0;) {
    open_brackets += static_cast<int>(name[at] == ')') - static_cast<int>(name[at] == '(');
    if (open_brackets == 0) return name.substr(0, at);
  }
  return name;
}

bool matches_any(const std::vector<std::string>& patterns, const std::string& function) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return pattern == function || fnmatch(pattern.c_str(), function.c_str(), 0) == 0 ||
           fnmatch(pattern.c_str(), as_written(function).c_str(), 0) == 0;
  });
}

}  // namespace

Nanos FunctionFilter::least_duration_ns(const std::string& function) const {
  const bool is_kept = kept.empty() || matches_any(kept, function);
  return is_kept && !matches_any(skipped, function) ? min_ns : kNever;
}

}  // namespace tickline::record
