#include "store/summary/call_tree.hpp"

#include <array>

#include "store/codec/columns.hpp"

namespace tickline::store {
namespace {

enum Column : std::uint8_t {
  kPaths,   // Per node but the root: how far back its parent is, and the step of its site.
  kTotals,  // Per node but the root.
  kColumnCount,
};

// A sparse table keeps collisions rare; each costs a mispredicted branch on every such zone.
constexpr std::size_t kSlotsPerNode = 8;
constexpr std::size_t kSlotsPerNodeWhenLarge = 2;
constexpr std::size_t kLargeTreeNodes = 1 << 14;

}  // namespace

CallTree::NodeId CallTree::add_node(NodeId parent, SiteId site, std::size_t slot) {
  const NodeId added = nodes_.size();
  nodes_.push_back({parent, site, {}});
  slots_[slot] = added;
  const std::size_t slots_per_node =
      added < kLargeTreeNodes ? kSlotsPerNode : kSlotsPerNodeWhenLarge;
  if (nodes_.size() * slots_per_node <= slots_.size()) return added;

  slots_.assign(slots_.size() * 2, kRoot);
  --slot_shift_;
  for (NodeId id = 1; id < nodes_.size(); ++id) {
    slot = first_slot(nodes_[id].parent, nodes_[id].site);
    while (slots_[slot] != kRoot) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = id;
  }
  return added;
}

Bytes CallTree::encode() const {
  std::array<ByteWriter, kColumnCount> columns;
  for (NodeId id = 1; id < nodes_.size(); ++id) {
    columns[kPaths].put(id - 1 - nodes_[id].parent);
    columns[kPaths].put_signed(std::int64_t{raw(nodes_[id].site)} - raw(nodes_[id - 1].site));
    nodes_[id].totals.encode(columns[kTotals]);
  }
  return pack_columns(columns);
}

void CallTree::merge_encoded(ByteSpan blob, std::size_t site_count) {
  const UnpackedColumns columns(blob);
  ByteReader encoded_totals = columns[kTotals];
  std::vector<NodeId> own_ids{kRoot};
  std::int64_t site = 0;
  for (ByteReader paths = columns[kPaths]; paths.remaining() > 0;) {
    const NodeId parent = own_ids[own_ids.size() - 1 - paths.get_below(own_ids.size())];
    site = wrapping_add(site, paths.get_signed());
    expect_intact(static_cast<std::uint64_t>(site) < site_count, "a site is unknown");
    own_ids.push_back(child(parent, static_cast<SiteId>(site)));
    totals(own_ids.back()).merge(Totals::decode(encoded_totals));
  }
}

}  // namespace tickline::store
