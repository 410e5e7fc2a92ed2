#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace tickline::bench {

// Nearest rank. There must be a value.
template <typename Number>
Number percentile(std::vector<Number> values, double share) {
  const auto rank = static_cast<long>(std::ceil(share * static_cast<double>(values.size())));
  const auto chosen = values.begin() + std::max(rank - 1, 0L);
  std::nth_element(values.begin(), chosen, values.end());
  return *chosen;
}

inline double median(const std::vector<double>& values) {
  return percentile(values, 0.5);
}

}  // namespace tickline::bench
