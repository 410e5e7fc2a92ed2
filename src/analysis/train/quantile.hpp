#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace tickline::analysis::train {

// Nearest rank, or 0 of no values.
inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const double rank = std::max(std::ceil(share * static_cast<double>(values.size())), 1.0);
  std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank) - 1);
  return values[static_cast<std::size_t>(rank) - 1];
}

}  // namespace tickline::analysis::train
