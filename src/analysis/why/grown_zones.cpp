// Divides the growth of running time among zones, so that each is the deepest that explains its
// part.

#include <utility>

#include "analysis/why/growth.hpp"

namespace tickline::analysis {
namespace {

// A child is a cause of its own if it has this share of what its smaller siblings and it grew.
constexpr double kStandsOut = 0.3;
// The children of a zone that is new, or ran more often, grew because of it. One of them is named
// in its place only if it has this share.
constexpr double kExplainsParent = 0.8;
// A zone that grew under several paths is a cause if it has this share of all growth,
constexpr double kScatteredShare = 0.25;
// and no one path has this share of the zone's.
constexpr double kOnePathShare = 0.7;

class ZoneGrowth {
 public:
  ZoneGrowth(const Evidence& evidence, const Comparison& comparison) {
    build(evidence, comparison);
    blame_scattered_zones();
    blame_down_the_tree();
  }

  std::vector<Suspect> suspects() const {
    std::map<SiteId, std::vector<std::size_t>> culprits;
    std::map<SiteId, Suspect> by_site;
    std::map<SiteId, double> grew_ns;
    for (std::size_t at = 1; at < nodes_.size(); ++at) {
      const Node& node = nodes_[at];
      if (node.blamed == kRoot) continue;
      const SiteId site = nodes_[node.blamed].site;
      by_site[site].uses.push_back({CauseKind::kZone, node.path});
      if (node.blamed != at || node.blame_ns <= 0) continue;
      culprits[site].push_back(at);
      grew_ns[site] += node.blame_ns;
    }
    std::vector<Suspect> found;
    found.reserve(culprits.size());
    for (const auto& [site, paths] : culprits) {
      found.push_back({cause_of(paths, grew_ns[site]), std::move(by_site[site].uses)});
    }
    return found;
  }

 private:
  static constexpr std::size_t kRoot = 0;

  struct Node {
    NodeId path = 0;
    SiteId site{};
    std::size_t parent = kRoot;
    std::vector<std::size_t> children;
    const FrameProfile::Calls* late = nullptr;
    Amount count;
    Amount self_ns;
    Amount total_ns;
    double open_self_ns = 0;  // Growth for which no zone is blamed yet.
    double open_total_ns = 0;
    bool is_scattered = false;
    std::size_t blamed = kRoot;  // The node that answers for this one's growth.
    double blame_ns = 0;
    std::size_t spread_over = 0;
    std::optional<SiteId> most_grown_child;

    ZoneChange change() const { return change_of(count, total_ns); }
  };

  // Parents have the lower numbers, here as among the paths.
  void build(const Evidence& evidence, const Comparison& comparison) {
    std::vector<NodeId> paths{store::CallTree::kRoot};
    for (const auto& entry : comparison.late.zones) paths.push_back(entry.first);
    for (const auto& entry : comparison.typical.zones) paths.push_back(entry.first);
    std::sort(paths.begin(), paths.end());
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
    const auto position_of = [&](NodeId path) -> std::size_t {
      return std::lower_bound(paths.begin(), paths.end(), path) - paths.begin();
    };

    nodes_.resize(paths.size());
    for (const auto& [path, calls] : comparison.late.zones) {
      Node& node = nodes_[position_of(path)];
      node.late = &calls;
      node.count.late = static_cast<double>(calls.count);
      node.self_ns.late = static_cast<double>(calls.running_ns);
    }
    for (const auto& [path, calls] : comparison.typical.zones) {
      Node& node = nodes_[position_of(path)];
      node.count.typical = comparison.per_frame(calls.count);
      node.self_ns.typical = comparison.per_frame(calls.running_ns);
    }
    for (std::size_t at = nodes_.size(); at-- > 1;) {
      Node& node = nodes_[at];
      node.path = paths[at];
      node.site = evidence.node(node.path).site;
      node.parent = position_of(evidence.node(node.path).parent);
      node.open_self_ns = node.self_ns.growth();
      node.total_ns.add(node.self_ns);
      nodes_[node.parent].total_ns.add(node.total_ns);
      nodes_[node.parent].children.push_back(at);
    }
  }

  // Such as an allocator that got slow: under each caller it is too small to notice.
  void blame_scattered_zones() {
    struct Sums {
      double all_ns = 0;
      double largest_ns = 0;
    };
    std::map<SiteId, Sums> by_site;
    for (std::size_t at = 1; at < nodes_.size(); ++at) {
      Sums& sums = by_site[nodes_[at].site];
      sums.all_ns += nodes_[at].open_self_ns;
      sums.largest_ns = std::max(sums.largest_ns, nodes_[at].open_self_ns);
    }
    double all_ns = 0;
    for (const auto& [site, sums] : by_site) all_ns += std::max(sums.all_ns, 0.0);

    for (std::size_t at = 1; at < nodes_.size(); ++at) {
      Node& node = nodes_[at];
      const Sums& sums = by_site[node.site];
      if (sums.all_ns < kScatteredShare * all_ns || node.open_self_ns <= 0) continue;
      if (sums.largest_ns >= kOnePathShare * sums.all_ns) continue;
      node.is_scattered = true;
      node.blamed = at;
      node.blame_ns = std::exchange(node.open_self_ns, 0);
    }
  }

  void blame_down_the_tree() {
    for (std::size_t at = nodes_.size(); at-- > 1;) {
      Node& node = nodes_[at];
      node.open_total_ns += node.open_self_ns;
      nodes_[node.parent].open_total_ns += node.open_total_ns;
    }
    // For each node, the one to which its parent handed its growth: itself, if it stood out.
    std::vector<std::size_t> heir(nodes_.size(), kRoot);
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
      Node& node = nodes_[at];
      const bool stands_alone = heir[at] == at;
      const std::size_t standing_out = stands_alone ? divide(at) : 0;
      if (!node.is_scattered) node.blamed = heir[at];
      for (std::size_t rank = 0; rank < node.children.size(); ++rank) {
        heir[node.children[rank]] = rank < standing_out ? node.children[rank] : heir[at];
      }
    }
  }

  // Sorts the node's children, blames it for the growth that stays with it, and returns how many of
  // them stand out.
  std::size_t divide(std::size_t at) {
    Node& node = nodes_[at];
    const auto growth_of = [&](std::size_t child) { return nodes_[child].open_total_ns; };
    std::stable_sort(node.children.begin(), node.children.end(),
                     [&](std::size_t a, std::size_t b) { return growth_of(a) > growth_of(b); });
    if (at == kRoot || node.site == kUnknownSite) return node.children.size();

    double gains_ns = 0;
    double net_ns = 0;
    for (const std::size_t child : node.children) {
      gains_ns += std::max(growth_of(child), 0.0);
      net_ns += growth_of(child);
    }
    const double own_ns = std::max(node.open_self_ns, 0.0);
    const double least_ns =
        node.change() == ZoneChange::kLonger ? 0 : kExplainsParent * (own_ns + gains_ns);
    std::size_t standing_out = 0;
    for (; standing_out < node.children.size(); ++standing_out) {
      const double child_ns = growth_of(node.children[standing_out]);
      if (child_ns <= 0 || child_ns < std::max(least_ns, kStandsOut * gains_ns)) break;
      gains_ns -= child_ns;
      net_ns -= child_ns;
    }
    if (node.late != nullptr) node.blame_ns += own_ns + std::max(net_ns, 0.0);
    if (net_ns > own_ns && standing_out < node.children.size()) {
      node.most_grown_child = nodes_[node.children[standing_out]].site;
      node.spread_over =
          std::count_if(node.children.begin() + static_cast<std::ptrdiff_t>(standing_out),
                        node.children.end(), [&](std::size_t one) { return growth_of(one) > 0; });
    }
    return standing_out;
  }

  // As in a recursion, where the outer call's time holds the inner one's. `others` ascend.
  bool is_inside_any(std::size_t at, const std::vector<std::size_t>& others) const {
    for (at = nodes_[at].parent; at != kRoot; at = nodes_[at].parent) {
      if (std::binary_search(others.begin(), others.end(), at)) return true;
    }
    return false;
  }

  Cause cause_of(const std::vector<std::size_t>& culprits, double grew_ns) const {
    const Node* worst = &nodes_[culprits.front()];
    Cause cause{.kind = CauseKind::kZone, .site = worst->site, .grew_ns = to_nanos(grew_ns)};
    for (const std::size_t at : culprits) {
      const Node& node = nodes_[at];
      if (node.blame_ns > worst->blame_ns) worst = &node;
      cause.count.add(node.count);
      if (!is_inside_any(at, culprits)) cause.time_ns.add(node.total_ns);
    }
    cause.change = change_of(cause.count, cause.time_ns);
    cause.place = worst->late->longest;
    cause.paths = culprits.size();
    cause.grown_children = worst->spread_over;
    cause.most_grown_child = worst->most_grown_child;
    if (cause.change == ZoneChange::kLonger || cause.paths > 1) return cause;
    for (const Node* node = worst; node->parent != kRoot; node = &nodes_[node->parent]) {
      if (nodes_[node->parent].change() != cause.change) break;
      ++cause.origin_steps;
    }
    return cause;
  }

  std::vector<Node> nodes_;
};

}  // namespace

std::vector<Suspect> find_grown_zones(const Evidence& evidence, const Comparison& comparison) {
  return ZoneGrowth(evidence, comparison).suspects();
}

}  // namespace tickline::analysis
