#include "analysis/frames/durations.hpp"

#include <algorithm>
#include <numeric>

namespace tickline::analysis {

using store::Histogram;

void Durations::add(Nanos duration_ns) {
  if (static_cast<std::size_t>(count()) < exact_limit_) {
    exact_.push_back(duration_ns);
  } else if (!exact_.empty()) {
    exact_ = std::vector<Nanos>();
  }
  stats_.add(duration_ns, 0);
}

std::int64_t Durations::rank_of(int per_mille) const {
  return std::clamp<std::int64_t>((count() * per_mille + 999) / 1000, 1, count());
}

Nanos Durations::percentile_ns(int per_mille) const {
  if (count() == 0) return 0;
  if (!is_exact()) return stats_.percentile_ns(per_mille);
  const auto ranked = exact_.begin() + rank_of(per_mille) - 1;
  std::nth_element(exact_.begin(), ranked, exact_.end());
  return *ranked;
}

Nanos Durations::low_ns(int per_mille) const {
  if (count() == 0) return 0;
  const std::int64_t slowest = rank_of(per_mille);
  if (is_exact()) {
    std::nth_element(exact_.begin(), exact_.end() - slowest, exact_.end());
    return std::accumulate(exact_.end() - slowest, exact_.end(), Nanos{0}, saturating_add) /
           slowest;
  }
  const std::vector<Histogram::Cell> cells = stats_.histogram.cells();
  long double sum_ns = 0;
  std::int64_t left = slowest;
  for (auto cell = cells.rbegin(); cell != cells.rend() && left > 0; ++cell) {
    const std::int64_t taken = std::min(left, static_cast<std::int64_t>(cell->count));
    const Nanos middle_ns =
        std::midpoint(Histogram::lowest_ns(cell->bucket), Histogram::highest_ns(cell->bucket));
    sum_ns += static_cast<long double>(std::clamp(middle_ns, min_ns(), max_ns())) * taken;
    left -= taken;
  }
  return static_cast<Nanos>(sum_ns / slowest);
}

std::vector<DurationBucket> Durations::histogram(std::size_t max_buckets) const {
  const std::vector<Histogram::Cell> cells = stats_.histogram.cells();
  if (cells.empty()) return {};
  const std::uint32_t first = cells.front().bucket;
  const std::uint32_t last = cells.back().bucket;
  const auto cells_per_bucket = static_cast<std::uint32_t>((last - first) / max_buckets + 1);

  std::vector<DurationBucket> buckets;
  for (std::uint32_t low = first; low <= last; low += cells_per_bucket) {
    const std::uint32_t high = std::min(low + cells_per_bucket - 1, last);
    buckets.push_back({Histogram::lowest_ns(low), saturating_add(Histogram::highest_ns(high), 1)});
  }
  for (const Histogram::Cell& cell : cells) {
    buckets[(cell.bucket - first) / cells_per_bucket].count +=
        static_cast<std::int64_t>(cell.count);
  }
  return buckets;
}

}  // namespace tickline::analysis
