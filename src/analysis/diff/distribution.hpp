#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "store/summary/zone_stats.hpp"

namespace tickline::analysis {

// Some neighbouring values.
struct ValueCell {
  double low = 0;
  double high = 0;
  std::int64_t count = 0;

  void add(const ValueCell& other);
};

// Where the value of some rank lies.
struct RankedValue {
  double low = 0;
  double high = 0;
  std::int64_t rank_within = 1;  // From 1, among the values from low to high.

  bool is_exact() const { return low >= high; }
  double middle() const { return low / 2 + high / 2; }
};

// The value of this rank, from 1, among ascending cells. There must be a cell.
RankedValue value_of_rank(const std::vector<ValueCell>& cells, std::int64_t rank);

// The nearest rank of a percentile; 990,000 parts per million is p99.
std::int64_t percentile_rank(std::int64_t count, std::int64_t parts_per_million);

// Values of any kind, in bounded memory. The count, the sum and the extremes are exact.
struct Distribution {
  std::int64_t count = 0;
  double sum = 0;
  double min = 0;
  double max = 0;
  std::vector<ValueCell> cells;  // Ascending, each at most 1/32 of its values wide.

  static Distribution of(const store::ZoneStats& stats);

  // These need a count.
  double mean() const { return sum / static_cast<double>(count); }
  RankedValue at_rank(std::int64_t rank) const;
  RankedValue percentile(std::int64_t parts_per_million) const {
    return at_rank(percentile_rank(count, parts_per_million));
  }
};

class DistributionBuilder {
 public:
  // Infinities and NaN are left out.
  void add(double value);
  Distribution build() const;

 private:
  std::map<std::int64_t, ValueCell> cells_;
  double sum_ = 0;
};

}  // namespace tickline::analysis
