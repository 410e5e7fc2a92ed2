#pragma once

// The worst that a window can meet. Several series give their minimum, and an empty window gives 0.

#include <span>
#include <vector>

#include "analysis/utilization/series.hpp"

namespace tickline::analysis {

// The least mean of any window of this size: the MMU. It is exact.
double minimum_utilization(std::span<const Series> all, Nanos window_ns);

// The least mean of any window of this size or a larger one, to 4e-10. `mmu` is that of this size.
double bounded_utilization(std::span<const Series> all, Nanos window_ns, double mmu);

struct Window {
  std::size_t series = 0;
  Nanos start_ns = 0;
  Nanos duration_ns = 0;  // Less than was asked for if the series is shorter.
  double utilization = 0;

  bool operator==(const Window&) const = default;
};

// Again and again the lowest, earliest window that starts at least its size from those before it.
std::vector<Window> worst_windows(std::span<const Series> all, Nanos window_ns, std::size_t limit);

// The loss of the window that starts at the series' peak, or as near to it as it fits.
Loss loss_at_peak(const Series& series, Nanos window_ns);

}  // namespace tickline::analysis
