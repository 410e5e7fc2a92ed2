#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/table/frame_window.hpp"
#include "analysis/tree/tree_names.hpp"
#include "store/read/zones.hpp"
#include "store/summary/zone_stats.hpp"

namespace tickline::analysis {

enum class TreeShape {
  kTopDown,   // From the outermost zones inwards.
  kBottomUp,  // Each zone's self time, divided among its callers, and theirs.
  kCallers,   // One zone's total time, divided among its callers, and theirs.
  kCallees,   // What the outermost instances of one zone call, wherever they are.
};

inline bool is_inverted(TreeShape shape) {
  return shape == TreeShape::kBottomUp || shape == TreeShape::kCallers;
}

inline bool needs_zone(TreeShape shape) {
  return shape == TreeShape::kCallers || shape == TreeShape::kCallees;
}

// In a tree of page faults, every time is a number of faults.
enum class TreeSource { kZones, kSamples, kPageFaults };

struct TreeQuery {
  store::Selection selection;
  TreeShape shape = TreeShape::kTopDown;
  std::string zone;       // For kCallers and kCallees.
  bool hot_path = false;  // Only the heaviest node of each level.
  std::size_t max_depth = SIZE_MAX;
  double min_share = 0;               // Of the tree's weight; lighter nodes are left out.
  std::size_t always_shown_tops = 0;  // These many are kept, however light.
  std::size_t max_nodes = SIZE_MAX;
  Nanos min_ns = 0;                 // Lighter nodes are left out.
  std::optional<std::string> root;  // Only the outermost instances of this, and what they call.
  TreeSource source = TreeSource::kZones;
  bool under_zones = true;  // Each sample's stack hangs under the zones that were open.
  // In place of the selection's range. The figures are sums over the frames, or else the most that
  // any one frame has, which only zones offer.
  std::optional<FrameWindow> frames;
  bool takes_maximum = false;
};

// In the two inverted shapes, a node's totals are those of the top zone when called by this path.
struct TreeNode : store::Totals {
  SiteId site{};  // Or a function: see Tree::names.
  std::uint32_t depth = 0;
  std::optional<std::size_t> parent;
  // What orders and sizes the node. Top-down it is the total or, where the zone is unfinished or
  // began before the range, what its children weigh. So it is for a maximum whose children's
  // maxima come to more; its own figure still orders it.
  Nanos weight_ns = 0;
};

struct Tree {
  TreeNames names;
  std::vector<TreeNode> nodes;  // Depth first, heaviest child first.
  Nanos weight_ns = 0;          // Of all top nodes.
  std::int64_t hidden_branches = 0;
};

// Zones merge by group, path and name.
Tree zone_tree(store::Reader& reader, const TreeQuery& query);

}  // namespace tickline::analysis
