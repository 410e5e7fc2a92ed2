#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/time.hpp"

namespace tickline::record {

// Which of the functions that -finstrument-functions reports become zones. Patterns are those of
// the shell, and match a name with or without its parameters.
struct FunctionFilter {
  static constexpr Nanos kNever = INT64_MAX;

  std::vector<std::string> kept;  // Empty for all.
  std::vector<std::string> skipped;
  Nanos min_ns = 0;

  // How long a call of it must take to be kept.
  Nanos least_duration_ns(const std::string& function) const;
};

}  // namespace tickline::record
