#pragma once

// What follows from a survey without another look at the capture.

#include <optional>
#include <span>
#include <vector>

#include "analysis/transactions/survey.hpp"

namespace tickline::analysis {

inline constexpr std::array kDelayPercentiles{50, 90, 99};

// Of the nearest rank, among at least one.
std::size_t percentile_index(std::size_t count, int percent);

// These need a measured transaction.
Nanos percentile_ns(const TransactionGroup& group, int percent);
Nanos mean_ns(const TransactionGroup& group, Nanos total_ns);
// Rounded so that it adds up to the mean delay.
Breakdown mean_breakdown(const TransactionGroup& group);

Nanos sum_of(const Breakdown& breakdown);
Breakdown breakdown_of(std::span<const Segment> segments);

// The mean plus three standard deviations.
Nanos outlier_threshold_ns(const TransactionGroup& group);
// The measured rows from this one on are outliers.
std::size_t first_outlier(const TransactionGroup& group);
// Against the mean and deviation of the shape itself.
std::size_t count_outliers(const TransactionGroup& group, const Variant& shape);

struct DelaysOverTime {
  struct Bucket {
    Nanos start_ns = 0;
    std::vector<std::uint32_t> rows;  // Ascending, and so by delay. Never empty.
  };

  Nanos bucket_ns = 1;  // A round number.
  std::vector<Bucket> buckets;
};

DelaysOverTime delays_over_time(const TransactionGroup& group, std::int64_t most_buckets);

}  // namespace tickline::analysis
