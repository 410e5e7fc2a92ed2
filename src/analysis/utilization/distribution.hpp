#pragma once

// The utilization of a window whose start is uniform over all series.

#include <span>
#include <vector>

#include "analysis/utilization/series.hpp"

namespace tickline::analysis {

// For each share, the least utilization that this share of the windows does not exceed, to within
// 1e-4. `mmu` is that of this size, and is the answer where no window can move.
std::vector<double> utilization_quantiles(std::span<const Series> all, Nanos window_ns, double mmu,
                                          std::span<const double> shares);

struct UtilizationBucket {
  double low = 0;
  double high = 0;
  double share = 0;  // Of the windows.
};

// At most `limit` buckets of equal width, from the worst window to the best.
std::vector<UtilizationBucket> utilization_histogram(std::span<const Series> all, Nanos window_ns,
                                                     double mmu, std::size_t limit);

}  // namespace tickline::analysis
