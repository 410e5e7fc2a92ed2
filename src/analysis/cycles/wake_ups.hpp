#pragma once

// Android's analysis of the times between wake-ups. It needs no period.

#include <optional>

#include "analysis/cycles/bin_histogram.hpp"
#include "analysis/cycles/newest.hpp"

namespace tickline::analysis {

// Finds where the spacing of outliers changes, either way.
class PeakRule {
 public:
  // Returns whether the gap is a peak.
  bool add(double gap);

  // Of the current run of gaps.
  double mean() const { return run_.mean; }
  double deviation() const { return run_.deviation; }

 private:
  struct Run {
    double count = 0;
    double mean = 0;
    double squares = 0;  // Of the distances from the mean.
    double deviation = 0;
  };

  double gap_count_ = 0;
  double gap_sum_ = 0;
  Run run_;
};

// An interval that was far longer than those before it.
struct Outlier {
  Nanos time_ns = 0;  // Its start.
  Nanos interval_ns = 0;
  Nanos gap_ns = 0;  // The loop's running time since the start of the outlier before.
};

// The width of a wake-up histogram's bins: 0.1 ms, or less for a period of under 1 ms.
Nanos jiffy_for(Nanos period_ns);

// The intervals of about ten minutes, or of one stretch.
struct WakeUpHistogram {
  Nanos start_ns = 0;  // The wake-ups that end its first and its last interval.
  Nanos end_ns = 0;
  SparseCounts jiffies;
};

class WakeUps {
 public:
  // The lists take what starts in the range, and keep `limit` items each, which is at least 1.
  WakeUps(TimeRange range, std::size_t limit, std::optional<Nanos> every_ns = std::nullopt)
      : outliers(limit), peaks(limit), histograms(limit), range_(range), every_ns_(every_ns) {}

  // In time order.
  void add_interval(Nanos start_ns, Nanos end_ns);
  // The moving average.
  std::optional<double> mean_ns() const { return mean_ns_; }

  Nanos jiffy_ns = jiffy_for(0);  // Set it before the first interval.
  Newest<Outlier> outliers;
  Newest<Outlier> peaks;
  Newest<WakeUpHistogram> histograms;

 private:
  void count(Nanos interval_ns, Nanos end_ns);

  TimeRange range_;
  std::optional<Nanos> every_ns_;
  Nanos next_histogram_ns_ = INT64_MIN;
  std::optional<double> mean_ns_;
  Nanos elapsed_ns_ = 0;
  PeakRule peak_rule_;
};

}  // namespace tickline::analysis
