#pragma once

#include <string>
#include <vector>

#include "support/paths.hpp"

namespace tickline::test {

using Words = std::vector<std::string>;

// The command line of programs/device.cpp.
inline Words device(Words steps, const std::string& program = "device") {
  steps.insert(steps.begin(), binary_path("test_programs/" + program));
  return steps;
}

// Of the step "work".
inline constexpr int kEventsPerWork = 4;

}  // namespace tickline::test
