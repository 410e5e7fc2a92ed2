#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/gates/check/trial.hpp"

namespace tickline::reports {

// What the command line says in place of the top of the file.
struct BudgetOverrides {
  std::optional<std::string> baseline_path;
  std::optional<Nanos> from_ns;
  std::optional<Nanos> to_ns;
};

class BudgetsFile {
 public:
  // Throws an Error that names the file and the line.
  BudgetsFile(const std::string& path, const BudgetOverrides& overrides);

  // Set if, and only if, a budget needs a baseline.
  const std::optional<std::string>& baseline_path() const { return baseline_path_; }
  TimeRange range() const { return range_; }

  // In the order of the file, and at least one for each budget.
  std::vector<Finding> hold(store::Reader& reader, store::Reader* baseline) const;

 private:
  struct Item {
    std::string kind;
    std::uint32_t line = 0;
    TimeRange range;
    Budget budget;
  };

  std::optional<std::string> baseline_path_;
  TimeRange range_;
  std::vector<Item> items_;
};

}  // namespace tickline::reports
