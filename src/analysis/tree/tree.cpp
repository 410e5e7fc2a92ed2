#include "analysis/tree/tree.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/tree/frame_paths.hpp"
#include "analysis/tree/sample_paths.hpp"
#include "model/error.hpp"
#include "store/read/zone_summaries.hpp"

namespace tickline::analysis {
namespace {

using store::CallTree;
using NodeId = CallTree::NodeId;

// Inverting a tree of depth d can take d² steps. This is some seconds' worth.
constexpr std::int64_t kMaxSteps = 200'000'000;
constexpr std::size_t kMaxNodes = 2'000'000;

// Every shape is a regrouping of the stored tree's nodes. A cursor carries the numbers of one of
// them, `origin`, to the row that is named after another, `at`.
struct Cursor {
  NodeId origin;
  NodeId at;
};

struct Branch {
  TreeNode node;
  std::vector<Cursor> cursors;
  Nanos rank_ns = 0;  // What it is ordered and pruned by.
};

// The outermost chosen nodes, and all below them.
CallTree rooted_at(const std::vector<bool>& chosen, const CallTree& whole) {
  CallTree tree;
  std::vector<NodeId> new_ids(whole.nodes().size(), CallTree::kRoot);
  for (NodeId id = 1; id < new_ids.size(); ++id) {
    const CallTree::Node& node = whole.nodes()[id];
    if (new_ids[node.parent] == CallTree::kRoot && !chosen[raw(node.site)]) continue;
    new_ids[id] = tree.child(new_ids[node.parent], node.site);
    tree.totals(new_ids[id]).merge(node.totals);
  }
  return tree;
}

CallTree call_paths(store::Reader& reader, const TreeQuery& query, TreeNames& names) {
  if (query.takes_maximum) return maximum_frame_rows(reader, query, names);
  CallTree whole = query.source != TreeSource::kZones ? sample_paths(reader, query, names)
                   : query.frames                     ? summed_frame_paths(reader, query)
                                                      : store::call_tree(reader, query.selection);
  if (query.root) return rooted_at(names.named(*query.root), whole);
  return whole;
}

class TreeBuilder {
 public:
  TreeBuilder(store::Reader& reader, const TreeQuery& query)
      : name_(reader.database().name()),
        query_(query),
        shape_(query.takes_maximum ? TreeShape::kTopDown : query.shape),
        inverted_(is_inverted(shape_)),
        tree_{TreeNames(reader.catalog())},
        stored_(call_paths(reader, query, tree_.names)),
        chosen_sites_(needs_zone(shape_) ? tree_.names.named(query.zone)
                                         : std::vector<bool>(tree_.names.size(), true)) {
    weigh_and_link();
  }

  Tree build() && {
    std::vector<Branch> waiting;
    std::vector<Branch> tops = group(top_cursors());
    for (const Branch& top : tops) {
      tree_.weight_ns = saturating_add(tree_.weight_ns, top.node.weight_ns);
    }
    push_shown(std::move(tops), std::nullopt, waiting);
    while (!waiting.empty() && tree_.nodes.size() < query_.max_nodes) {
      const Branch branch = std::move(waiting.back());
      waiting.pop_back();
      tree_.nodes.push_back(branch.node);
      push_shown(group(next_cursors(branch.cursors)), tree_.nodes.size() - 1, waiting);
    }
    tree_.hidden_branches += std::ssize(waiting);
    return std::move(tree_);
  }

 private:
  const CallTree::Node& stored(NodeId id) const { return stored_.nodes()[id]; }

  Nanos own_ns(const store::Totals& totals) const {
    return query_.shape == TreeShape::kBottomUp ? totals.self_ns : totals.total_ns;
  }

  // Also leaves out the branches that count no zone.
  void weigh_and_link() {
    const std::size_t size = stored_.nodes().size();
    weights_ns_.resize(size);
    first_child_.resize(size);
    next_sibling_.resize(size);
    for (NodeId id = size - 1; id != CallTree::kRoot; --id) {
      const CallTree::Node& node = stored(id);
      if (node.totals.count == 0 && first_child_[id] == CallTree::kRoot) continue;
      weights_ns_[id] = std::max(weights_ns_[id], own_ns(node.totals));
      weights_ns_[node.parent] = saturating_add(weights_ns_[node.parent], weights_ns_[id]);
      next_sibling_[id] = std::exchange(first_child_[node.parent], id);
    }
  }

  std::vector<Cursor> top_cursors() const {
    std::vector<Cursor> tops;
    std::vector<NodeId> waiting{CallTree::kRoot};
    while (!waiting.empty()) {
      const NodeId parent = waiting.back();
      waiting.pop_back();
      for (NodeId id = first_child_[parent]; id != CallTree::kRoot; id = next_sibling_[id]) {
        const bool chosen = chosen_sites_[raw(stored(id).site)];
        if (chosen && (!inverted_ || stored(id).totals.count > 0)) tops.push_back({id, id});
        if (!chosen || inverted_) waiting.push_back(id);
      }
    }
    return tops;
  }

  std::vector<Cursor> next_cursors(const std::vector<Cursor>& cursors) const {
    std::vector<Cursor> next;
    for (const auto& [origin, at] : cursors) {
      if (inverted_) {
        if (stored(at).parent != CallTree::kRoot) next.push_back({origin, stored(at).parent});
        continue;
      }
      for (NodeId id = first_child_[at]; id != CallTree::kRoot; id = next_sibling_[id]) {
        next.push_back({id, id});
      }
    }
    return next;
  }

  Nanos weight_ns(NodeId origin) const {
    return inverted_ ? own_ns(stored(origin).totals) : weights_ns_[origin];
  }

  // Heaviest first.
  std::vector<Branch> group(const std::vector<Cursor>& cursors) {
    steps_ += std::ssize(cursors);
    if (steps_ > kMaxSteps || tree_.nodes.size() > kMaxNodes) {
      throw RequestError(name_ + ": the tree is too large to list whole; give --depth or --limit");
    }
    std::vector<Branch> branches;
    std::map<SiteId, std::size_t> positions;
    for (const Cursor& cursor : cursors) {
      const SiteId site = tree_.names.merged(stored(cursor.at).site);
      const auto [position, added] = positions.try_emplace(site, branches.size());
      if (added) branches.emplace_back().node.site = site;
      Branch& branch = branches[position->second];
      branch.node.merge(stored(cursor.origin).totals);
      branch.node.weight_ns = saturating_add(branch.node.weight_ns, weight_ns(cursor.origin));
      branch.cursors.push_back(cursor);
    }
    for (Branch& branch : branches) {
      const bool by_own_figure = query_.takes_maximum && branch.node.count > 0;
      branch.rank_ns = by_own_figure ? own_ns(branch.node) : branch.node.weight_ns;
    }
    if (query_.source != TreeSource::kZones) {
      // Most functions only ever call others, and would swamp a bottom-up tree.
      std::erase_if(branches, [](const Branch& branch) { return branch.rank_ns == 0; });
    }
    std::sort(branches.begin(), branches.end(), [this](const Branch& a, const Branch& b) {
      return std::tie(b.rank_ns, tree_.names.name(a.node.site), a.node.site) <
             std::tie(a.rank_ns, tree_.names.name(b.node.site), b.node.site);
    });
    return branches;
  }

  void push_shown(std::vector<Branch> branches, std::optional<std::size_t> parent,
                  std::vector<Branch>& waiting) {
    if (query_.hot_path && !branches.empty()) branches.resize(1);
    const std::uint32_t depth = parent ? tree_.nodes[*parent].depth + 1 : 0;
    const double lightest_ns = query_.min_share * static_cast<double>(tree_.weight_ns);
    for (auto branch = branches.rbegin(); branch != branches.rend(); ++branch) {
      const bool kept =
          depth == 0 && std::cmp_less_equal(branches.rend() - branch, query_.always_shown_tops);
      if (depth >= query_.max_depth || branch->rank_ns < query_.min_ns ||
          (!kept && static_cast<double>(branch->rank_ns) < lightest_ns)) {
        ++tree_.hidden_branches;
        continue;
      }
      branch->node.depth = depth;
      branch->node.parent = parent;
      waiting.push_back(std::move(*branch));
    }
  }

  const std::string& name_;
  const TreeQuery& query_;
  TreeShape shape_;  // What is still to be done to the stored tree.
  bool inverted_;
  Tree tree_;
  CallTree stored_;
  std::vector<bool> chosen_sites_;
  // By stored node. The root is nobody's child, so it ends a list of siblings.
  std::vector<Nanos> weights_ns_;
  std::vector<NodeId> first_child_;
  std::vector<NodeId> next_sibling_;
  std::int64_t steps_ = 0;
};

}  // namespace

Tree zone_tree(store::Reader& reader, const TreeQuery& query) {
  return TreeBuilder(reader, query).build();
}

}  // namespace tickline::analysis
