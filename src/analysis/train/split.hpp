#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "analysis/train/line.hpp"

namespace tickline::analysis::train {

// A model's numbers, and then its names.
inline constexpr int kFeatureCount = int{kTlModelNumbers} + int{kTlModelNames};
inline constexpr std::size_t kLeastLeafSamples = 8;
// Stands for all names that are too rare to learn from. No real key is odd.
inline constexpr std::uint32_t kRareKey = 1;

// Divides samples whose names are keys.
struct Split {
  int feature = 0;
  float threshold = 0;
  std::vector<std::uint32_t> left_keys;  // Both ascending.
  std::vector<std::uint32_t> right_keys;
  double squared_error = 0;  // Of a line for each side.

  bool is_by_name() const { return feature >= kTlModelNumbers; }
  bool goes_right(const Sample& sample) const;
};

// The best division by one feature, if any leaves enough on both sides. Slowly put: try each value
// of a number as the threshold, or each cut of the names in the order of their mean residual from
// the undivided line, and fit both sides anew.
std::optional<Split> best_split(std::span<const Sample> samples, int feature);

}  // namespace tickline::analysis::train
