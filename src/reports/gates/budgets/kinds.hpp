#pragma once

// A kind of budget is one file of this folder, and a line in each of the two lists below. Users
// keep their files, so a key that was released keeps its meaning.

#include <array>
#include <string_view>

#include "reports/gates/check/trial.hpp"

namespace tickline::reports {

Budget read_frame_budget(BudgetTable& table);
Budget read_zone_budget(BudgetTable& table);
Budget read_counter_budget(BudgetTable& table);
Budget read_memory_budget(BudgetTable& table);
Budget read_lock_budget(BudgetTable& table);
Budget read_utilization_budget(BudgetTable& table);
Budget read_loop_budget(BudgetTable& table);
Budget read_regression_budget(BudgetTable& table);

struct BudgetKind {
  std::string_view name;
  // Asks the table for every key that the kind has; any other is then refused.
  Budget (*read)(BudgetTable& table);
  bool needs_baseline = false;
};

inline constexpr std::array kBudgetKinds{
    BudgetKind{"frame", read_frame_budget},
    BudgetKind{"zone", read_zone_budget},
    BudgetKind{"counter", read_counter_budget},
    BudgetKind{"memory", read_memory_budget},
    BudgetKind{"lock", read_lock_budget},
    BudgetKind{"utilization", read_utilization_budget},
    BudgetKind{"loop", read_loop_budget},
    BudgetKind{"regression", read_regression_budget, true},
};

}  // namespace tickline::reports
