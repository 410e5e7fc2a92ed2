#include "analysis/train/line.hpp"

#include <algorithm>

namespace tickline::analysis::train {
namespace {

enum { kSize, kTrip, kTime };

// The square of the t statistic that a slope needs. Chance reaches it about once in a thousand.
constexpr double kClearSlope = 10;
// Size and round trip are told apart only if this much of their variance is their own.
constexpr double kLeastIndependence = 1e-3;

}  // namespace

double Line::residual_ns(const Sample& sample) const {
  const float* numbers = sample.situation.numbers;
  return sample.time_ns - base_ns - ns_per_byte * numbers[kTlResponseBytes] -
         per_round_trip * numbers[kTlRoundTripNs];
}

void Moments::add(const Sample& sample) {
  Moments one;
  one.count_ = 1;
  one.means_ = {sample.situation.numbers[kTlResponseBytes],
                sample.situation.numbers[kTlRoundTripNs], sample.time_ns};
  add(one);
}

void Moments::add(const Moments& other) {
  if (other.count_ == 0) return;
  const double share = other.count_ / (count_ + other.count_);
  std::array<double, 3> shifts{};
  for (int row = 0; row < 3; ++row) shifts[row] = other.means_[row] - means_[row];
  for (int row = 0; row < 3; ++row) {
    means_[row] += shifts[row] * share;
    for (int column = row; column < 3; ++column) {
      products_[row][column] +=
          other.products_[row][column] + shifts[row] * shifts[column] * count_ * share;
    }
  }
  count_ += other.count_;
}

double Moments::mean_residual_ns(const Line& line) const {
  return means_[kTime] - line.base_ns - line.ns_per_byte * means_[kSize] -
         line.per_round_trip * means_[kTrip];
}

Line Moments::fit() const {
  const double sizes = products_[kSize][kSize];
  const double trips = products_[kTrip][kTrip];
  const double both = products_[kSize][kTrip];
  const double by_size = products_[kSize][kTime];
  const double by_trip = products_[kTrip][kTime];
  const auto with_slopes = [&](double per_byte, double per_trip) {
    return Line{means_[kTime] - per_byte * means_[kSize] - per_trip * means_[kTrip], per_byte,
                per_trip,
                std::max(products_[kTime][kTime] - per_byte * by_size - per_trip * by_trip, 0.0)};
  };
  const auto is_clearly_better = [&](const Line& line, const Line& simpler) {
    return line.ns_per_byte >= 0 && line.per_round_trip >= 0 &&
           (simpler.squared_error - line.squared_error) * (count_ - 3) >
               kClearSlope * line.squared_error;
  };

  const Line flat = with_slopes(0, 0);
  Line best = flat;
  for (const Line& line : {with_slopes(sizes > 0 ? by_size / sizes : 0, 0),
                           with_slopes(0, trips > 0 ? by_trip / trips : 0)}) {
    if (is_clearly_better(line, flat) && line.squared_error < best.squared_error) best = line;
  }
  const double determinant = sizes * trips - both * both;
  if (determinant <= kLeastIndependence * sizes * trips) return best;
  const Line full = with_slopes((by_size * trips - by_trip * both) / determinant,
                                (by_trip * sizes - by_size * both) / determinant);
  return is_clearly_better(full, best) ? full : best;
}

}  // namespace tickline::analysis::train
