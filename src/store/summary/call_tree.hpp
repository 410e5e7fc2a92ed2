#pragma once

#include <vector>

#include "model/ids.hpp"
#include "store/codec/zone_block.hpp"
#include "store/summary/zone_stats.hpp"

namespace tickline::store {

// Totals by call path. Node 0 is the root, and a parent always comes before its children.
class CallTree {
 public:
  using NodeId = std::uint32_t;
  static constexpr NodeId kRoot = 0;

  struct Node {
    NodeId parent = kRoot;
    SiteId site{};
    Totals totals;
  };

  // Finds or adds it.
  NodeId child(NodeId parent, SiteId site) {
    for (std::size_t slot = first_slot(parent, site);; slot = (slot + 1) & (slots_.size() - 1)) {
      const NodeId id = slots_[slot];
      if (id == kRoot) [[unlikely]]
        return add_node(parent, site, slot);
      if (nodes_[id].parent == parent && nodes_[id].site == site) [[likely]]
        return id;
    }
  }
  Totals& totals(NodeId node) { return nodes_[node].totals; }
  const std::vector<Node>& nodes() const { return nodes_; }

  // Calls visit(zone, node) for each zone of the block, with the node of its call path.
  template <typename Visit>
  void place(const ZoneBlock& block, Visit visit) {
    path_.resize(block.carried.size() + block.zones.size() + 1);
    NodeId* const path = path_.data();
    path[0] = kRoot;
    for (std::size_t depth = 0; depth < block.carried.size(); ++depth) {
      path[depth + 1] = child(path[depth], block.carried[depth].site);
    }
    for (const Zone& zone : block.zones) {
      const NodeId node = child(path[zone.depth], zone.site);
      path[zone.depth + 1] = node;
      visit(zone, node);
    }
  }

  Bytes encode() const;
  // Adds what encode() wrote. Throws Damage.
  void merge_encoded(ByteSpan blob, std::size_t site_count);

 private:
  std::size_t first_slot(NodeId parent, SiteId site) const {
    const std::uint64_t key = std::uint64_t{parent} << 32 | raw(site);
    return (key * 0x9e3779b97f4a7c15) >> slot_shift_;
  }
  NodeId add_node(NodeId parent, SiteId site, std::size_t slot);

  std::vector<Node> nodes_{1};
  std::vector<NodeId> slots_ = std::vector<NodeId>(64);  // Open addressing; kRoot marks a free one.
  int slot_shift_ = 64 - 6;
  std::vector<NodeId> path_;
};

}  // namespace tickline::store
