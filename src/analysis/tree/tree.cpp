#include "analysis/tree/tree.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/common/names.hpp"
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
};

class TreeBuilder {
 public:
  TreeBuilder(store::Reader& reader, const TreeQuery& query)
      : name_(reader.database().name()),
        catalog_(reader.catalog()),
        query_(query),
        inverted_(query.shape == TreeShape::kBottomUp || query.shape == TreeShape::kCallers),
        chosen_sites_(query.shape == TreeShape::kCallers || query.shape == TreeShape::kCallees
                          ? sites_named(catalog_, query.zone)
                          : std::vector<bool>(catalog_.sites.size(), true)),
        namesakes_(namesakes(catalog_)),
        stored_(store::call_tree(reader, query.selection)) {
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

  // Also leaves out the branches that count no zone.
  void weigh_and_link() {
    const std::size_t size = stored_.nodes().size();
    weights_ns_.resize(size);
    first_child_.resize(size);
    next_sibling_.resize(size);
    for (NodeId id = size - 1; id != CallTree::kRoot; --id) {
      const CallTree::Node& node = stored(id);
      if (node.totals.count == 0 && first_child_[id] == CallTree::kRoot) continue;
      weights_ns_[id] = std::max(weights_ns_[id], node.totals.total_ns);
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
    if (query_.shape == TreeShape::kBottomUp) return stored(origin).totals.self_ns;
    return inverted_ ? stored(origin).totals.total_ns : weights_ns_[origin];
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
      const SiteId site = namesakes_[raw(stored(cursor.at).site)];
      const auto [position, added] = positions.try_emplace(site, branches.size());
      if (added) branches.emplace_back().node.site = site;
      Branch& branch = branches[position->second];
      branch.node.merge(stored(cursor.origin).totals);
      branch.node.weight_ns = saturating_add(branch.node.weight_ns, weight_ns(cursor.origin));
      branch.cursors.push_back(cursor);
    }
    std::sort(branches.begin(), branches.end(), [this](const Branch& a, const Branch& b) {
      return std::tie(b.node.weight_ns, catalog_[a.node.site].name, a.node.site) <
             std::tie(a.node.weight_ns, catalog_[b.node.site].name, b.node.site);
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
      if (depth >= query_.max_depth ||
          (!kept && static_cast<double>(branch->node.weight_ns) < lightest_ns)) {
        ++tree_.hidden_branches;
        continue;
      }
      branch->node.depth = depth;
      branch->node.parent = parent;
      waiting.push_back(std::move(*branch));
    }
  }

  const std::string& name_;
  const store::Catalog& catalog_;
  const TreeQuery& query_;
  bool inverted_;
  std::vector<bool> chosen_sites_;
  std::vector<SiteId> namesakes_;
  CallTree stored_;
  // By stored node. The root is nobody's child, so it ends a list of siblings.
  std::vector<Nanos> weights_ns_;
  std::vector<NodeId> first_child_;
  std::vector<NodeId> next_sibling_;
  std::int64_t steps_ = 0;
  Tree tree_;
};

}  // namespace

Tree zone_tree(store::Reader& reader, const TreeQuery& query) {
  return TreeBuilder(reader, query).build();
}

}  // namespace tickline::analysis
