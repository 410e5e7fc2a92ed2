#pragma once

// An explanation as the terminal shows it.

#include "reports/report.hpp"
#include "reports/text/table.hpp"
#include "reports/why/why_words.hpp"

namespace tickline::reports {

inline constexpr std::size_t kGroupsInText = 20;

std::string explanation_text(const store::Catalog& catalog,
                             const analysis::Explanation& explanation, const Narration& narration,
                             const Style& style);

struct GroupCounts {
  const char* plural;  // "hitches".
  std::int64_t all = 0;
  std::int64_t examined = 0;
  std::size_t groups = 0;
};

// The table of the first kGroupsInText groups, with words on what it leaves out.
std::string groups_text(const Table& table, const GroupCounts& counts, const Style& style);

}  // namespace tickline::reports
