#pragma once

// Quick estimates from some windows of a size. The same series always give the same ones.

#include <span>
#include <vector>

#include "analysis/utilization/series.hpp"

namespace tickline::analysis {

struct BandedValue {
  double value = 0;
  double low = 0;
  double high = 0;

  static BandedValue exactly(double value) { return {value, value, value}; }
};

// For how long a window of this size can start, over all series.
double start_time_ns(std::span<const Series> all, Nanos window_ns);

// Cuts the starts into equal strata, and draws one window from each.
class WindowSample {
 public:
  WindowSample(std::span<const Series> all, Nanos window_ns, std::size_t count);

  // The MMU is certain to lie in the band. It is no higher than any window that was drawn, and no
  // window loses more than is lost from its stratum's start to a window past that stratum's end.
  BandedValue minimum() const { return minimum_; }
  // The band spans this many standard deviations of the rank each way: 1.96 makes it 95%.
  BandedValue quantile(double share, double deviations = 1.96) const;

 private:
  void draw(const Series& series, Nanos window_ns, double offset_ns, double stratum_ns);

  std::vector<double> means_;  // Ascending.
  BandedValue minimum_{1, 1, 1};
};

}  // namespace tickline::analysis
