#pragma once

#include <span>

#include "sql/tables/table.hpp"

namespace tickline::sql {

// A constraint that a scan can use. It is made of letters, so that a list of them is a text, which
// SQLite carries from the plan to the scan and shows in EXPLAIN QUERY PLAN.
struct Constraint {
  enum class Subject : char { kTime = 't', kOwner = 'o', kTrace = 'x' };
  enum class Relation : char {
    kEqual = '=',
    kAbove = '>',
    kAtLeast = 'G',
    kBelow = '<',
    kAtMost = 'L'
  };

  Subject subject;
  Relation relation;
};

// Leaves at least the rows for which `subject relation operand` holds. The operand has been given
// numeric affinity, so text here is text that is no number.
void narrow(Bounds& bounds, Constraint constraint, const Value& operand);

// Leaves at least the rows whose trace id equals the text, by any of SQLite's collations.
void narrow_to_trace(Bounds& bounds, std::string_view text);

// A guess that makes SQLite put a table inside a join when the outer row narrows it.
double estimate_rows(const Table& table, std::span<const Constraint> constraints);

}  // namespace tickline::sql
