#include "sql/tables/pushdown.hpp"

#include <algorithm>
#include <cmath>

#include "model/step_words.hpp"

namespace tickline::sql {
namespace {

using Relation = Constraint::Relation;

std::int64_t saturated(double whole) {
  if (whole >= 0x1p63) return INT64_MAX;
  return whole > -0x1p63 ? static_cast<std::int64_t>(whole) : INT64_MIN;
}

// The first integer that is at least the operand, and the first that is above it.
Interval integers_at(const Value& operand) {
  if (const auto* integer = std::get_if<std::int64_t>(&operand)) {
    return {*integer, saturating_add(*integer, 1)};
  }
  if (const auto* real = std::get_if<double>(&operand)) {
    return {saturated(std::ceil(*real)), saturating_add(saturated(std::floor(*real)), 1)};
  }
  return {INT64_MAX, INT64_MAX};  // Texts and blobs sort after every number.
}

}  // namespace

void narrow(Bounds& bounds, Constraint constraint, const Value& operand) {
  Interval& left = constraint.subject == Constraint::Subject::kTime ? bounds.times : bounds.owners;
  const auto [at_least, above] = integers_at(operand);
  Interval allowed{at_least, above};
  if (constraint.relation == Relation::kAbove) allowed = {.first = above};
  if (constraint.relation == Relation::kAtLeast) allowed = {.first = at_least};
  if (constraint.relation == Relation::kBelow) allowed = {.end = at_least};
  if (constraint.relation == Relation::kAtMost) allowed = {.end = above};
  if (std::holds_alternative<Null>(operand)) allowed = {0, 0};
  left = {std::max(left.first, allowed.first), std::min(left.end, allowed.end)};
}

void narrow_to_trace(Bounds& bounds, std::string_view text) {
  // No trace has the id 0.
  bounds.trace = parse_trace_id(text.substr(0, text.find_last_not_of(' ') + 1)).value_or(TraceId{});
}

// SQLite takes any plain table for a million rows, even `tracks`. These figures are not sizes,
// then, but are set against that one: a look-up for each row of such a table must beat one whole
// scan.
double estimate_rows(const Table& table, std::span<const Constraint> constraints) {
  double rows = table.is_vast ? 1e16 : 1e15;
  const auto is_of_trace = [](Constraint each) {
    return each.subject == Constraint::Subject::kTrace;
  };
  if (std::any_of(constraints.begin(), constraints.end(), is_of_trace)) rows /= 1e14;
  for (const Constraint::Subject subject :
       {Constraint::Subject::kTime, Constraint::Subject::kOwner}) {
    bool has_lower = false;
    bool has_upper = false;
    bool is_exact = false;
    for (const Constraint& constraint : constraints) {
      if (constraint.subject != subject) continue;
      const Relation relation = constraint.relation;
      has_lower = has_lower || relation == Relation::kAbove || relation == Relation::kAtLeast;
      has_upper = has_upper || relation == Relation::kBelow || relation == Relation::kAtMost;
      is_exact = is_exact || relation == Relation::kEqual;
      rows /= 2;
    }
    if (subject == Constraint::Subject::kOwner) {
      rows /= is_exact ? 1e7 : 1;
    } else if (is_exact || (has_lower && has_upper)) {
      rows /= is_exact ? 1e8 : 1e6;
    }
  }
  return rows + 1;
}

}  // namespace tickline::sql
