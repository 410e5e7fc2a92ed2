#pragma once

// How `stats` and `top` show counters, accumulators, memory stats and times.

#include <string>
#include <vector>

#include "analysis/table/counters.hpp"
#include "reports/json_writer.hpp"

namespace tickline::reports {

void write_counters(JsonWriter& json, std::string_view key, const store::Catalog& catalog,
                    const std::vector<analysis::CounterRow>& rows);

// A table for each kind that has rows, each after an empty line.
std::string counters_text(const store::Catalog& catalog,
                          const std::vector<analysis::CounterRow>& rows, std::size_t width);

// A whole number as a count, and a fraction with a few digits.
std::string format_real(double value);

}  // namespace tickline::reports
