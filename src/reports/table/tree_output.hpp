#pragma once

#include <string>
#include <vector>

#include "analysis/tree/tree.hpp"
#include "reports/arguments.hpp"
#include "reports/json_writer.hpp"

namespace tickline::reports {

// What --min says: a share or a time, or neither.
struct MinimumSize {
  std::optional<double> share;
  std::optional<Nanos> time_ns;
};

MinimumSize minimum_size(const Arguments& arguments);

// What the figures of a tree over frames are.
enum class Aggregate { kMean, kMaximum, kSum };

// What the sums of the query's tree are divided by.
std::int64_t divisor_of(const analysis::TreeQuery& query, Aggregate aggregate);

// A tree, and how to read its figures.
struct TreeOutput {
  const store::Catalog& catalog;
  const analysis::TreeQuery& query;
  const analysis::Tree& tree;
  Aggregate aggregate = Aggregate::kSum;

  std::int64_t divisor() const { return divisor_of(query, aggregate); }
  std::string table(std::size_t width) const;
  // The table, and a line for what it leaves out.
  std::string text(std::size_t width) const;
  // `nodes`, `weight_ns` and `hidden_branches`.
  void write_nodes(JsonWriter& json) const;
};

}  // namespace tickline::reports
