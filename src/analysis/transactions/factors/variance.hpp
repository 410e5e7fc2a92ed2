#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/transactions/factors/column.hpp"

namespace tickline::analysis {

// Weighted sums of delays, taken from the group's mean.
struct Moments {
  double count = 0;
  double weight = 0;
  double sum = 0;
  double squares = 0;
  // The same three with the weights squared, for the variance of the mean.
  double weight2 = 0;
  double sum2 = 0;
  double squares2 = 0;

  void add(const Moments& other, double times = 1);
  Moments without(const Moments& other) const;

  double mean() const { return weight > 0 ? sum / weight : 0; }
  // Its term of the sum of squares between levels.
  double between() const { return sum * mean(); }
  // How much of that its own scatter would give by chance. For a single value it is all of it.
  double by_chance() const;
};

// How a column parts the slow transactions from the others.
struct Split {
  enum class Side { kEqual, kAbsent, kPresent, kAtLeast, kAtMost };

  double variance_explained = 0;
  Side side = Side::kEqual;
  std::uint32_t level = 0;  // The value, or the bound.
  Moments slow;
};

// The analysis of variance of a sample's delays.
class DelayVariance {
 public:
  explicit DelayVariance(std::span<const SampledTransaction> sample);

  bool varies() const { return all_.squares > 0; }
  double mean_ns() const { return mean_ns_; }
  const Moments& all() const { return all_; }
  const Moments& of_row(std::uint32_t row) const { return rows_[row]; }

  // By whether a transaction is among these.
  double explained_by(const Moments& some) const;
  // Takes each value for a class of its own, and the lack of one too.
  Split by_levels(const Column& column) const;
  // For rows that have several values: by whether any step has a certain one.
  Split by_any_level(const Column& column) const;
  // By a straight line or by ranges of the number, whichever fits better.
  Split by_number(const Column& column) const;
  Split by_presence(const Column& column) const;

  std::vector<Moments> of_levels(const Column& column) const;

 private:
  Moments of_holders(const Column& column) const;
  double explained_by(std::span<const Moments> classes) const;
  double explained_by_line(const Column& column) const;
  // As a share, or 0 if chance could give as much.
  double share_if_sure(double squares) const;

  std::vector<Moments> rows_;
  Moments all_;
  double mean_ns_ = 0;
  double beyond_chance_;
};

}  // namespace tickline::analysis
