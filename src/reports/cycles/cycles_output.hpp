#pragma once

#include "analysis/cycles/summary.hpp"
#include "reports/json_writer.hpp"
#include "reports/report.hpp"

namespace tickline::reports {

// The fields of one object of `loops`: those that name it, and all.
void write_source(JsonWriter& json, const store::Catalog& catalog,
                  const analysis::LoopSource& source);
void write_loop(JsonWriter& json, const store::Catalog& catalog, const analysis::LoopSource& source,
                const analysis::LoopSummary& summary);

std::string loop_text(const store::Catalog& catalog, const analysis::LoopSource& source,
                      const analysis::LoopSummary& summary, const Style& style);

// `violation_count` and `violations`.
void write_violations(JsonWriter& json, const store::Catalog& catalog,
                      const analysis::LoopSummary& summary);
// Their count and their table, or nothing.
std::string violations_text(const store::Catalog& catalog, const analysis::LoopSummary& summary,
                            const Style& style);

// The zones around the worst one, as in "mix > decode".
std::string place_text(const store::Catalog& catalog, const analysis::ViolationGroup& group);

}  // namespace tickline::reports
