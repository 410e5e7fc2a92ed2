#include "analysis/diff/distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tickline::analysis {
namespace {

// Keeps the exponent and eight bits of the mantissa: 256 cells to an octave.
std::int64_t cell_key(double value) {
  const auto magnitude = std::bit_cast<std::int64_t>(std::abs(value)) >> 44;
  return value < 0 ? -magnitude - 1 : magnitude;
}

}  // namespace

void ValueCell::add(const ValueCell& other) {
  low = count == 0 ? other.low : std::min(low, other.low);
  high = count == 0 ? other.high : std::max(high, other.high);
  count += other.count;
}

RankedValue value_of_rank(const std::vector<ValueCell>& cells, std::int64_t rank) {
  for (const ValueCell& cell : cells) {
    if (rank <= cell.count) return {cell.low, cell.high, rank};
    rank -= cell.count;
  }
  return {cells.back().high, cells.back().high};
}

std::int64_t percentile_rank(std::int64_t count, std::int64_t parts_per_million) {
  constexpr std::int64_t kMillion = 1'000'000;
  // In two parts, so that the product cannot overflow.
  return count / kMillion * parts_per_million +
         (count % kMillion * parts_per_million + kMillion - 1) / kMillion;
}

Distribution Distribution::of(const store::ZoneStats& stats) {
  using store::Histogram;
  Distribution all{stats.count, static_cast<double>(stats.total_ns),
                   static_cast<double>(stats.min_ns), static_cast<double>(stats.max_ns)};
  for (const Histogram::Cell& cell : stats.histogram.cells()) {
    all.cells.push_back({std::max(static_cast<double>(Histogram::lowest_ns(cell.bucket)), all.min),
                         std::min(static_cast<double>(Histogram::highest_ns(cell.bucket)), all.max),
                         static_cast<std::int64_t>(cell.count & INT64_MAX)});
  }
  return all;
}

RankedValue Distribution::at_rank(std::int64_t rank) const {
  if (rank >= count || cells.empty()) return {max, max};
  return rank <= 1 ? RankedValue{min, min} : value_of_rank(cells, rank);
}

void DistributionBuilder::add(double value) {
  if (!std::isfinite(value)) return;
  cells_[cell_key(value)].add({value, value, 1});
  sum_ += value;
}

Distribution DistributionBuilder::build() const {
  Distribution all{.sum = sum_};
  for (const auto& [key, cell] : cells_) {
    all.cells.push_back(cell);
    all.count += cell.count;
  }
  if (all.count == 0) return all;
  all.min = all.cells.front().low;
  all.max = all.cells.back().high;
  return all;
}

}  // namespace tickline::analysis
