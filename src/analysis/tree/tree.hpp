#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/read/zones.hpp"
#include "store/summary/zone_stats.hpp"

namespace tickline::analysis {

enum class TreeShape {
  kTopDown,   // From the outermost zones inwards.
  kBottomUp,  // Each zone's self time, divided among its callers, and theirs.
  kCallers,   // One zone's total time, divided among its callers, and theirs.
  kCallees,   // What the outermost instances of one zone call, wherever they are.
};

struct TreeQuery {
  store::Selection selection;
  TreeShape shape = TreeShape::kTopDown;
  std::string zone;       // For kCallers and kCallees.
  bool hot_path = false;  // Only the heaviest node of each level.
  std::size_t max_depth = SIZE_MAX;
  double min_share = 0;               // Of the tree's weight; lighter nodes are left out.
  std::size_t always_shown_tops = 0;  // These many are kept, however light.
  std::size_t max_nodes = SIZE_MAX;
};

// In the two inverted shapes, a node's totals are those of the top zone when called by this path.
struct TreeNode : store::Totals {
  SiteId site{};
  std::uint32_t depth = 0;
  std::optional<std::size_t> parent;
  // What orders and sizes the node. Top-down it is the total or, where the zone is unfinished or
  // began before the range, what its children weigh.
  Nanos weight_ns = 0;
};

struct Tree {
  std::vector<TreeNode> nodes;  // Depth first, heaviest child first.
  Nanos weight_ns = 0;          // Of all top nodes.
  std::int64_t hidden_branches = 0;
};

// Zones merge by group, path and name.
Tree zone_tree(store::Reader& reader, const TreeQuery& query);

}  // namespace tickline::analysis
