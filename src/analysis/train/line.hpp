#pragma once

// Least squares of a time over the response's size and the round trip.

#include <array>

#include "context/deadline_model.h"

namespace tickline::analysis::train {

struct Sample {
  TlSituation situation{};
  double time_ns = 0;
};

struct Line {
  double base_ns = 0;
  double ns_per_byte = 0;
  double per_round_trip = 0;
  double squared_error = 0;  // Over the samples that it was fitted to.

  double residual_ns(const Sample& sample) const;
};

// All that a fit needs of any number of samples. They are kept as means and deviations, because
// plain sums of squared nanoseconds would cancel.
class Moments {
 public:
  void add(const Sample& sample);
  void add(const Moments& other);

  double count() const { return count_; }
  // A slope is never negative, and is 0 unless the samples clearly show it: a line is also used
  // beyond them.
  Line fit() const;
  double mean_residual_ns(const Line& line) const;

 private:
  double count_ = 0;
  std::array<double, 3> means_{};  // Of size, round trip and time.
  std::array<std::array<double, 3>, 3> products_{};
};

}  // namespace tickline::analysis::train
