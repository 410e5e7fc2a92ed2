#include "analysis/train/split.hpp"

#include <algorithm>
#include <map>

namespace tickline::analysis::train {
namespace {

struct Cut {
  std::size_t left_groups = 0;
  double squared_error = 0;
};

// One pass from each end, since moments add up.
std::optional<Cut> best_cut(const std::vector<Moments>& groups) {
  std::vector<std::optional<double>> right_errors(groups.size());
  Moments right;
  for (std::size_t at = groups.size(); at-- > 0;) {
    right.add(groups[at]);
    if (right.count() >= kLeastLeafSamples) right_errors[at] = right.fit().squared_error;
  }
  std::optional<Cut> best;
  Moments left;
  for (std::size_t at = 0; at < groups.size() && right_errors[at]; left.add(groups[at++])) {
    if (left.count() < kLeastLeafSamples) continue;
    const double squared_error = left.fit().squared_error + *right_errors[at];
    if (!best || squared_error < best->squared_error) best = Cut{at, squared_error};
  }
  return best;
}

std::optional<Split> split_by_number(std::span<const Sample> samples, int feature) {
  std::vector<std::pair<float, std::uint32_t>> order;
  order.reserve(samples.size());
  for (const Sample& sample : samples) {
    order.emplace_back(sample.situation.numbers[feature], order.size());
  }
  std::ranges::sort(order);
  std::vector<float> values;
  std::vector<Moments> groups;
  for (const auto& [value, index] : order) {
    if (values.empty() || value != values.back()) {
      values.push_back(value);
      groups.emplace_back();
    }
    groups.back().add(samples[index]);
  }
  const std::optional<Cut> cut = best_cut(groups);
  if (!cut) return std::nullopt;
  const float below = values[cut->left_groups - 1];
  const float above = values[cut->left_groups];
  const float middle = below + (above - below) / 2;
  return Split{.feature = feature,
               .threshold = middle < above ? middle : below,
               .squared_error = cut->squared_error};
}

std::optional<Split> split_by_name(std::span<const Sample> samples, int feature) {
  std::map<std::uint32_t, Moments> by_key;
  for (const Sample& sample : samples) {
    by_key[sample.situation.names[feature - kTlModelNumbers]].add(sample);
  }
  Moments all;
  for (const auto& [key, moments] : by_key) all.add(moments);
  const Line line = all.fit();
  std::vector<std::pair<double, std::uint32_t>> order;
  order.reserve(by_key.size());
  for (const auto& [key, moments] : by_key) order.emplace_back(moments.mean_residual_ns(line), key);
  std::ranges::sort(order);

  std::vector<Moments> groups;
  groups.reserve(order.size());
  for (const auto& [residual_ns, key] : order) groups.push_back(by_key[key]);
  const std::optional<Cut> cut = best_cut(groups);
  if (!cut) return std::nullopt;
  Split split{.feature = feature, .squared_error = cut->squared_error};
  for (std::size_t at = 0; at < order.size(); ++at) {
    (at < cut->left_groups ? split.left_keys : split.right_keys).push_back(order[at].second);
  }
  std::ranges::sort(split.left_keys);
  std::ranges::sort(split.right_keys);
  return split;
}

}  // namespace

bool Split::goes_right(const Sample& sample) const {
  if (!is_by_name()) return sample.situation.numbers[feature] > threshold;
  return std::ranges::binary_search(right_keys, sample.situation.names[feature - kTlModelNumbers]);
}

std::optional<Split> best_split(std::span<const Sample> samples, int feature) {
  return feature < kTlModelNumbers ? split_by_number(samples, feature)
                                   : split_by_name(samples, feature);
}

}  // namespace tickline::analysis::train
