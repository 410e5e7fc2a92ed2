#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reports/gates/check/budget_table.hpp"
#include "store/reader.hpp"

namespace tickline::reports {

// A wildcard skips what it matches but cannot judge. That is listed, and fails nothing.
enum class Outcome { kSkipped, kPass, kBreach, kError };

// One limit held against one thing, or else a budget that could not be measured.
struct Finding {
  std::string kind;
  std::uint32_t line = 0;
  std::string subject;
  std::optional<Limit> limit;
  double value = 0;  // If there is a limit.
  bool is_exact = true;
  Outcome outcome = Outcome::kError;
  std::string message;  // The cause of an error or a skip, or else a remark.
};

// What a finding is about.
struct Subject {
  std::string title;
  std::string doubt;  // If there is one, each finding is an error with this cause.
};

// One table of a budgets file, being held against a capture.
struct Trial {
  store::Reader& reader;
  store::Reader* baseline;  // Set if the budget's kind needs it.
  TimeRange range;
  std::vector<Finding> findings;

  // Adds a finding. The reference holds until the next one.
  Finding& hold(const Subject& subject, const Limit& limit, double value);
  // The same, if there is a limit.
  void hold_if_set(const Subject& subject, const std::optional<Limit>& limit, std::int64_t value);
  void add_error(const std::string& title, const std::string& cause);
  void add_skipped(const std::string& title, const std::string& cause);
};

// It throws a RequestError if it can measure nothing.
using Budget = std::function<void(Trial& trial)>;

}  // namespace tickline::reports
