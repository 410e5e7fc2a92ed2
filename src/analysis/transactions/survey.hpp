#pragma once

// All the transactions of a capture, by the name of their root.

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/transactions/condition.hpp"
#include "analysis/transactions/factors/factors.hpp"
#include "analysis/transactions/labels.hpp"

namespace tickline::analysis {

// What is kept of each transaction.
struct TransactionRow {
  TraceId trace;
  StepId root = 0;
  Nanos start_ns = 0;
  Nanos delay_ns = -1;  // If it has none.
  std::uint64_t shape_id = 0;
  std::uint64_t path_id = 0;
  // Its largest part.
  Nanos largest_ns = 0;
  LabelId largest_label = kOtherLabel;
  std::uint32_t step_count = 0;
  Category largest_category = Category::kApp;
  Outcome outcome = Outcome::kCompleted;
  MissingSet missing;
};

// The choices that a row can answer.
struct RowFilter {
  std::optional<std::uint64_t> shape_id;
  std::optional<std::uint64_t> path_id;
  std::optional<Nanos> min_delay_ns;
  std::optional<Nanos> max_delay_ns;

  bool holds_for(const TransactionRow& row) const;
};

struct SurveyChoice {
  TimeRange range;  // Of the root's start.
  std::optional<std::string> name;
  std::vector<Condition> conditions;
  RowFilter filter;
  // The others are only counted. None: all that have a delay.
  std::optional<Outcome> measured = Outcome::kCompleted;
};

// The time on the path that the steps of one label spend in one category.
struct PathPart {
  LabelId label = kOtherLabel;
  Category category = Category::kApp;
  Nanos total_ns = 0;
  // cov(part, delay) / var(delay). Those of a group add up to 1, unless its delays are all equal.
  double variance_share = 0;
  Nanos typical_ns = 0;  // In those near the median. Those of a group add up to the median.
};

struct StepOnPath {
  LabelId label = kOtherLabel;
  Nanos total_ns = 0;
  std::int64_t count = 0;
};

// The transactions that have one shape, or one path.
struct Variant {
  std::uint64_t id = 0;
  std::vector<std::uint32_t> rows;  // Ascending, and so by delay.
  std::vector<StepOnPath> steps;    // A shape's have counts, a path's have totals.
};

struct TransactionGroup {
  LabelId label = kOtherLabel;
  // The measured ones come first, by delay.
  std::vector<TransactionRow> rows;
  std::size_t measured_count = 0;
  std::array<std::int64_t, kOutcomeCount> outcomes{};

  // The rest is of the measured ones.
  Breakdown total_ns{};
  Nanos unexplained_ns = 0;
  double deviation_ns = 0;
  std::vector<PathPart> parts;            // The largest share of the variance first.
  std::vector<StepOnPath> critical_path;  // The largest total first.
  std::vector<Variant> shapes;            // These two: the most common first.
  std::vector<Variant> paths;
  std::size_t typical_count = 0;
  Factors factors;

  std::span<const TransactionRow> measured() const { return {rows.data(), measured_count}; }
};

struct Survey {
  std::vector<Label> labels;
  std::vector<TransactionGroup> groups;  // The most common first.
  std::vector<Warning> warnings;
  bool has_all_names = true;  // If not, the group of kOtherLabel holds the rest.

  std::size_t size_bytes() const;
};

// Reads every transaction once.
Survey survey_transactions(store::Reader& reader, const SurveyChoice& choice);

// One for each thing that is missing; `counts` are of transactions.
std::vector<Warning> missing_warnings(const std::array<std::int64_t, kMissingCount>& counts);

}  // namespace tickline::analysis
