#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

namespace tickline::bench {

// The game workload: a fixed random call tree, at most 8 deep, whose root is site 0. A parent calls
// each child 1 to 3 times, a leaf takes a Pareto time, and a frame mark follows each pass.
class GameTree {
 public:
  static constexpr int kSites = 200;

  GameTree();

  // Does the inside of one call of the site.
  template <typename Call, typename Work>
  void run_body(int site, Call call, Work work) {
    if (children_[site].empty()) work(draw_leaf_ns());
    for (const int child : children_[site]) {
      for (auto calls = 1 + random_() % 3; calls > 0; --calls) call(child);
    }
  }

 private:
  std::int64_t draw_leaf_ns();

  // The engine's output is the same in every standard library; a distribution's is not.
  std::mt19937_64 random_{1};
  std::array<std::vector<int>, kSites> children_;
};

}  // namespace tickline::bench
