#pragma once

#include <string>
#include <vector>

#include "reports/gates/check/budget_table.hpp"

namespace tickline::reports {

// The keys at the top of the file as a table of no kind, and then its tables in their order.
std::vector<BudgetTable> read_toml_tables(const std::string& path);

}  // namespace tickline::reports
