#include "bench/game_tree.hpp"

#include <algorithm>
#include <cmath>

namespace tickline::bench {
namespace {

constexpr int kMaxLevels = 8;
constexpr double kShortestLeafNs = 50;
constexpr double kLongestLeafNs = 2e6;
constexpr double kParetoAlpha = 1.3;

}  // namespace

GameTree::GameTree() {
  std::array<int, kSites> levels{1};
  for (int site = 1; site < kSites; ++site) {
    std::size_t parent = random_() % site;
    while (levels[parent] == kMaxLevels) parent = random_() % site;
    levels[site] = levels[parent] + 1;
    children_[parent].push_back(site);
  }
}

std::int64_t GameTree::draw_leaf_ns() {
  const double uniform = static_cast<double>((random_() >> 11) + 1) * 0x1p-53;  // In (0, 1].
  const double pareto_ns = kShortestLeafNs * std::pow(uniform, -1 / kParetoAlpha);
  return static_cast<std::int64_t>(std::min(pareto_ns, kLongestLeafNs));
}

}  // namespace tickline::bench
