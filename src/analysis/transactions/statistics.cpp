#include "analysis/transactions/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace tickline::analysis {
namespace {

constexpr double kOutlierDeviations = 3;

// 1, 2, 5, 10, 20, ...
Nanos next_round_width(Nanos width_ns) {
  Nanos leading = width_ns;
  while (leading >= 10) leading /= 10;
  return leading == 2 ? width_ns / 2 * 5 : width_ns * 2;
}

}  // namespace

std::size_t percentile_index(std::size_t count, int percent) {
  return std::max<std::size_t>((count * percent + 99) / 100, 1) - 1;
}

Nanos percentile_ns(const TransactionGroup& group, int percent) {
  return group.rows[percentile_index(group.measured_count, percent)].delay_ns;
}

Nanos mean_ns(const TransactionGroup& group, Nanos total_ns) {
  const auto count = static_cast<Nanos>(group.measured_count);
  return saturating_add(total_ns, count / 2) / count;
}

Breakdown mean_breakdown(const TransactionGroup& group) {
  Breakdown means_ns{};
  Nanos total_ns = 0;
  Nanos given_ns = 0;
  for (std::size_t category = 0; group.measured_count > 0 && category < kCategoryCount;
       ++category) {
    total_ns = saturating_add(total_ns, group.total_ns[category]);
    means_ns[category] = mean_ns(group, total_ns) - given_ns;
    given_ns += means_ns[category];
  }
  return means_ns;
}

Nanos sum_of(const Breakdown& breakdown) {
  Nanos sum_ns = 0;
  for (const Nanos part_ns : breakdown) sum_ns = saturating_add(sum_ns, part_ns);
  return sum_ns;
}

Breakdown breakdown_of(std::span<const Segment> segments) {
  Breakdown breakdown{};
  for (const Segment& segment : segments) breakdown[raw(segment.category)] += segment.duration_ns;
  return breakdown;
}

Nanos outlier_threshold_ns(const TransactionGroup& group) {
  return saturating_add(mean_ns(group, sum_of(group.total_ns)),
                        std::llround(kOutlierDeviations * group.deviation_ns));
}

std::size_t first_outlier(const TransactionGroup& group) {
  if (group.measured_count == 0) return 0;
  const std::span<const TransactionRow> rows = group.measured();
  return std::ranges::upper_bound(rows, outlier_threshold_ns(group), {},
                                  &TransactionRow::delay_ns) -
         rows.begin();
}

std::size_t count_outliers(const TransactionGroup& group, const Variant& shape) {
  if (shape.rows.size() < 2) return 0;
  const auto count = static_cast<double>(shape.rows.size());
  const auto delay = [&](std::uint32_t row) {
    return static_cast<double>(group.rows[row].delay_ns - group.rows[shape.rows.front()].delay_ns);
  };
  double mean = 0;
  for (const std::uint32_t row : shape.rows) mean += delay(row) / count;
  double variance = 0;
  for (const std::uint32_t row : shape.rows)
    variance += std::pow(delay(row) - mean, 2) / (count - 1);
  const double threshold = mean + kOutlierDeviations * std::sqrt(variance);
  return shape.rows.end() - std::ranges::upper_bound(shape.rows, threshold, {}, delay);
}

DelaysOverTime delays_over_time(const TransactionGroup& group, std::int64_t most_buckets) {
  DelaysOverTime result;
  const std::span<const TransactionRow> rows = group.measured();
  if (rows.empty()) return result;
  const auto [first, last] = std::ranges::minmax_element(rows, {}, &TransactionRow::start_ns);
  const auto place = [&](const TransactionRow& row) {
    return std::max<Nanos>(row.start_ns, 0) / result.bucket_ns;
  };
  while (place(*last) - place(*first) >= most_buckets && result.bucket_ns < INT64_MAX / 3) {
    result.bucket_ns = next_round_width(result.bucket_ns);
  }
  result.buckets.resize(place(*last) - place(*first) + 1);
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    DelaysOverTime::Bucket& bucket = result.buckets[place(rows[row]) - place(*first)];
    bucket.start_ns = place(rows[row]) * result.bucket_ns;
    bucket.rows.push_back(row);
  }
  std::erase_if(result.buckets, [](const auto& bucket) { return bucket.rows.empty(); });
  return result;
}

}  // namespace tickline::analysis
