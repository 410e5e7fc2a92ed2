#pragma once

#include <optional>
#include <vector>

#include "analysis/train/split.hpp"

namespace tickline::analysis::train {

struct Node {
  Line line;
  double error_ns = 0;  // Nine of ten of its samples are this near to its line.
  // The round trips that the line is trusted for.
  double least_round_trip_ns = 0;
  double most_round_trip_ns = 0;

  std::optional<Split> split;
  bool unknown_goes_right = false;
  std::size_t left = 0;  // The right child follows it.
};

// A regression tree with a line in each leaf.
struct Tree {
  std::vector<Node> nodes;  // The root is first.

  std::size_t leaf_count() const { return nodes.size() / 2 + 1; }
};

// There must be a sample. Any two such trees fit into a model.
Tree grow_tree(std::vector<Sample> samples);

}  // namespace tickline::analysis::train
