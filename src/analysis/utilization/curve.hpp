#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "analysis/utilization/sampling.hpp"
#include "analysis/utilization/series.hpp"

namespace tickline::analysis {

struct CurveRequest {
  std::vector<double> shares;  // Of the quantiles that are wanted.
  bool wants_bounded = false;
  std::size_t samples = 0;  // For a rough curve: the windows to draw of each size.
};

struct CurvePoint {
  Nanos window_ns = 0;
  BandedValue mmu;
  std::vector<BandedValue> quantiles;
  std::optional<double> bounded;  // A rough curve has none.
};

// Up to 100 sizes at equal ratios, from one at which the curve is still at its lowest.
std::vector<Nanos> default_windows(std::span<const Series> all);

// Uses the spare cores. `progress` gets the share that is done, and may throw.
std::vector<CurvePoint> utilization_curve(std::span<const Series> all,
                                          std::span<const Nanos> windows_ns,
                                          const CurveRequest& request,
                                          const std::function<void(double)>& progress = {});

}  // namespace tickline::analysis
