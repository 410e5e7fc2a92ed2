#include "store/write/stretch_writer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tickline::store {
namespace {

constexpr std::size_t kMaxOpenStretches = 128;
// A parent may have this many times the tree nodes of a stretch of blocks.
constexpr std::size_t kParentTreeFactor = 8;

Totals& totals_of(std::vector<Totals>& by_site, SiteId site) {
  if (raw(site) >= by_site.size()) by_site.resize(std::size_t{raw(site)} + 1);
  return by_site[raw(site)];
}

// Blocks whose spans are within a factor of 8 share stretches.
std::uint32_t span_class(Nanos span_ns) {
  return static_cast<std::uint32_t>(std::bit_width(static_cast<std::uint64_t>(span_ns))) / 3;
}

}  // namespace

void StretchWriter::Extent::include(const Extent& other) {
  if (track != other.track) track.reset();
  first_ns = std::min(first_ns, other.first_ns);
  last_ns = std::max(last_ns, other.last_ns);
}

std::size_t StretchWriter::Summary::entries() const {
  return sites.entries().size() + (tree ? tree->nodes().size() - 1 : 0);
}

inline void StretchWriter::Summary::count(const Zone& zone, CallTree::NodeId node) {
  ZoneStats& stats = sites[zone.site];
  stats.add_to_distribution(zone.duration_ns);
  (tree ? tree->totals(node) : stats).Totals::add(zone.duration_ns, zone.self_ns);
}

void StretchWriter::Summary::give_totals_to_sites() {
  if (!tree) return;
  for (const CallTree::Node& node : tree->nodes()) {
    if (node.totals.count > 0) sites[node.site].Totals::merge(node.totals);
  }
}

void StretchWriter::Summary::add_totals_to(std::vector<Totals>& by_site) const {
  if (tree) {
    for (const CallTree::Node& node : tree->nodes())
      totals_of(by_site, node.site).merge(node.totals);
  } else {
    for (const auto& [site, stats] : sites.entries()) totals_of(by_site, site).merge(stats);
  }
}

std::vector<Totals> StretchWriter::totals_by_site(std::size_t site_count) const {
  std::vector<Totals> by_site = closed_totals_;
  by_site.resize(site_count);
  for (const auto& [id, stretch] : open_) stretch.summary.add_totals_to(by_site);
  return by_site;
}

StretchId StretchWriter::add_block(const ZoneBlock& block, TrackId track, ClockId clock, bool busy,
                                   std::vector<Seat>& seats) {
  close_largest_if_over_budget();
  const Extent extent{0, track, block.zones.front().start_ns, block.zones.back().start_ns};
  OpenStretch& stretch = stretch_for(extent, clock, busy && !crowded_);
  stretch.extent.include(extent);
  stretch.zones += std::ssize(block.zones);
  ++stretch.blocks;

  Summary& summary = stretch.summary;
  open_entries_ -= summary.entries();
  CallTree* const tree = summary.tree ? &*summary.tree : nullptr;
  const auto count = [&](const Zone& zone, CallTree::NodeId node) {
    if (zone.state == ZoneState::kFinished) [[likely]] {
      summary.count(zone, node);
    } else if (zone.state == ZoneState::kOpen) {
      seats.push_back({stretch.extent.id, node});
    }
  };
  if (tree != nullptr) {
    tree->place(block, count);
    if (tree->nodes().size() > tuning_.summary_tree_nodes) {
      summary.give_totals_to_sites();
      summary.tree.reset();
    }
  } else {
    for (const Zone& zone : block.zones) count(zone, CallTree::kRoot);
  }
  open_entries_ += summary.entries();
  return stretch.extent.id;
}

bool StretchWriter::add_zone(const Seat& seat, SiteId site, Nanos duration_ns, Nanos self_ns) {
  const auto found = open_.find(seat.stretch);
  if (found == open_.end()) {
    totals_of(closed_totals_, site).add(duration_ns, self_ns);
    return false;
  }
  Summary& summary = found->second.summary;
  open_entries_ -= summary.entries();
  summary.count({.duration_ns = duration_ns, .self_ns = self_ns, .site = site}, seat.node);
  open_entries_ += summary.entries();
  return true;
}

void StretchWriter::close_all() {
  while (!open_.empty()) close(open_.begin()->first);
}

StretchWriter::OpenStretch& StretchWriter::stretch_for(const Extent& block, ClockId clock,
                                                       bool busy) {
  const std::uint32_t kind = busy ? raw(*block.track) : span_class(block.last_ns - block.first_ns);
  Series& series = series_[{clock, busy, kind}];
  // A full stretch waits for the next block, so that most of its open zones have ended by then.
  if (series.open != 0 && is_full(open_.at(series.open))) close(series.open);
  if (series.open != 0) return open_.at(series.open);

  if (open_.size() >= kMaxOpenStretches) close(open_.begin()->first);
  series.clock = clock;
  series.open = ++last_id_;
  database_.run("INSERT INTO stretches VALUES(?, NULL, 0, ?, NULL, ?, ?, 0, 0)", series.open, clock,
                -kMaxTime, kMaxTime);
  OpenStretch& stretch = open_[series.open];
  stretch.series = &series;
  stretch.extent = block;
  stretch.extent.id = series.open;
  return stretch;
}

bool StretchWriter::is_full(const OpenStretch& stretch) const {
  const std::int64_t worth_its_size =
      tuning_.stretch_zones_per_site * std::ssize(stretch.summary.sites.entries());
  return stretch.zones >= std::max(tuning_.stretch_zones, worth_its_size) ||
         stretch.blocks >= tuning_.stretch_blocks;
}

void StretchWriter::close_largest_if_over_budget() {
  while (open_entries_ > tuning_.open_summary_entries) {
    crowded_ = true;
    close(std::max_element(open_.begin(), open_.end(), [](const auto& a, const auto& b) {
            return a.second.summary.entries() < b.second.summary.entries();
          })->first);
  }
}

void StretchWriter::close(StretchId id) {
  OpenStretch& stretch = open_.at(id);
  stretch.summary.add_totals_to(closed_totals_);
  stretch.summary.give_totals_to_sites();
  Series& series = *stretch.series;
  series.open = 0;
  open_entries_ -= stretch.summary.entries();
  write(series, 0, stretch.extent, stretch.summary);
  open_.erase(id);
  for (std::size_t level = 0; series.parentless[level].size() >= tuning_.stretches_per_parent;
       ++level) {
    merge_upwards(series, level);
  }
}

void StretchWriter::write(Series& series, std::size_t level, const Extent& extent,
                          const Summary& summary) {
  database_.run("REPLACE INTO stretches VALUES(?, NULL, ?, ?, ?, ?, ?, 1, ?)", extent.id, level,
                series.clock, extent.track, extent.first_ns, extent.last_ns,
                summary.tree.has_value());
  const Bytes tree = summary.tree ? summary.tree->encode() : Bytes();
  database_.run("INSERT INTO stretch_summaries VALUES(?, ?, ?)", extent.id, ByteSpan(tree),
                ByteSpan(summary.sites.encode()));
  series.parentless.resize(std::max(series.parentless.size(), level + 1));
  series.parentless[level].push_back(extent);
}

// The children are read back from the file, so that no level but the lowest takes memory.
void StretchWriter::merge_upwards(Series& series, std::size_t level) {
  const std::vector<Extent> children = std::exchange(series.parentless[level], {});
  Extent extent = children.front();
  extent.id = ++last_id_;
  Summary summary;
  for (const Extent& child : children) {
    extent.include(child);
    database_.run("UPDATE stretches SET parent_id = ? WHERE id = ?", extent.id, child.id);
    Rows stored =
        database_.query("SELECT tree, sites FROM stretch_summaries WHERE stretch_id = ?", child.id);
    expect_intact(stored.next(), "a summary is missing");
    summary.sites.merge_encoded(stored.blob(1), UINT32_MAX);
    if (stored.is_null(0)) summary.tree.reset();
    if (!summary.tree) continue;
    summary.tree->merge_encoded(stored.blob(0), UINT32_MAX);
    if (summary.tree->nodes().size() > kParentTreeFactor * tuning_.summary_tree_nodes) {
      summary.tree.reset();
    }
  }
  write(series, level + 1, extent, summary);
}

}  // namespace tickline::store
