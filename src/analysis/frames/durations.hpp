#pragma once

#include <vector>

#include "store/summary/zone_stats.hpp"

namespace tickline::analysis {

// The durations in [low_ns, high_ns).
struct DurationBucket {
  Nanos low_ns = 0;
  Nanos high_ns = 0;
  std::int64_t count = 0;
};

// Gathers durations. Its answers are exact up to `exact_limit` of them. Beyond that its memory
// stays bounded, and percentiles and lows are within 2%. With no durations every answer is 0.
class Durations {
 public:
  explicit Durations(std::size_t exact_limit = std::size_t{1} << 22) : exact_limit_(exact_limit) {}

  void add(Nanos duration_ns);

  std::int64_t count() const { return stats_.count; }
  Nanos total_ns() const { return stats_.total_ns; }
  Nanos mean_ns() const { return count() == 0 ? 0 : total_ns() / count(); }
  Nanos min_ns() const { return count() == 0 ? 0 : stats_.min_ns; }
  Nanos max_ns() const { return stats_.max_ns; }
  // Nearest rank. 990 per mille is p99.
  Nanos percentile_ns(int per_mille) const;
  // The mean of the slowest share, and of at least one. 10 per mille is the "1% low".
  Nanos low_ns(int per_mille) const;
  // Adjoining buckets from the shortest duration to the longest, which widen as they rise.
  std::vector<DurationBucket> histogram(std::size_t max_buckets) const;

 private:
  bool is_exact() const { return std::ssize(exact_) == count(); }
  std::int64_t rank_of(int per_mille) const;

  std::size_t exact_limit_;
  mutable std::vector<Nanos> exact_;  // Questions reorder it.
  store::ZoneStats stats_;
};

}  // namespace tickline::analysis
