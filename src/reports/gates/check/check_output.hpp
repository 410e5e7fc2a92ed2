#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/events.hpp"
#include "reports/gates/check/trial.hpp"

namespace tickline::reports {

struct CheckOutput {
  std::string capture_name;
  std::string budgets_path;
  std::optional<std::string> baseline_path;
  std::vector<Finding> findings;
  std::vector<Warning> warnings;

  std::int64_t count(Outcome outcome) const;
};

// "17.2 ms", with more digits where fewer would look like the limit. It needs a limit.
std::string value_text(const Finding& finding);
// "<= 16.6 ms".
std::string limit_text(const Limit& limit);

std::string check_text(const CheckOutput& output, bool shows_all, std::size_t width);
std::string check_json(const CheckOutput& output);
std::string check_junit(const CheckOutput& output);
// Of a check that has no results: one case, with this error.
std::string failed_check_junit(const std::string& cause);

}  // namespace tickline::reports
