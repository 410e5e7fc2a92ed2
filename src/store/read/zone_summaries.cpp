#include "store/read/zone_summaries.hpp"

#include <map>

#include "store/read/stretch_plan.hpp"

namespace tickline::store {
namespace {

// Late zones are counted apart, from their side rows.
bool counts_in_scan(const Zone& zone, TimeRange range) {
  return zone.state == ZoneState::kFinished && !zone.late && range.contains(zone.start_ns);
}

void add_scanned(const ZoneBlock& block, TimeRange range, SiteTable& table) {
  for (const Zone& zone : block.zones) {
    if (counts_in_scan(zone, range)) table[zone.site].add(zone.duration_ns, zone.self_ns);
  }
}

// All of the plan but its blocks.
void add_summarised(Reader& reader, const StretchPlan& plan, SiteTable& table) {
  for (const StretchId stretch : plan.summaries) {
    Rows row = reader.database().query("SELECT sites FROM stretch_summaries WHERE stretch_id = ?",
                                       stretch);
    expect_intact(row.next(), "a summary is missing");
    table.merge_encoded(row.blob(0), reader.catalog().sites.size());
  }
  for (const LateZone& zone : plan.late_zones) table[zone.site].add(zone.duration_ns, zone.self_ns);
}

std::vector<BlockRef> blocks_of(Reader& reader, const std::vector<LateZone>& zones) {
  std::map<BlockId, BlockRef> by_id;
  for (const LateZone& zone : zones) {
    if (by_id.contains(zone.block)) continue;
    Rows row = reader.database().query("SELECT * FROM blocks WHERE id = ?", zone.block);
    expect_intact(row.next(), "a block is missing");
    by_id[zone.block] = BlockRef::from_row(row);
  }
  std::vector<BlockRef> blocks;
  blocks.reserve(by_id.size());
  for (const auto& [id, block] : by_id) blocks.push_back(block);
  return blocks;
}

}  // namespace

SiteTable stats_by_site(Reader& reader, const Selection& selection) {
  const StretchPlan plan = plan_stretches(reader, selection, SummaryKind::kSites);
  SiteTable table;
  add_summarised(reader, plan, table);
  for_each_zone_block(reader, plan.blocks, [&](TrackId, const ZoneBlock& block) {
    add_scanned(block, selection.range, table);
  });
  return table;
}

void stats_by_track(Reader& reader, const Selection& selection,
                    const std::function<void(TrackId, const SiteTable&)>& visit) {
  const std::map<TrackId, StretchPlan> plans = plan_stretches_by_track(reader, selection);
  std::vector<BlockRef> blocks;
  for (const auto& [track, plan] : plans) {
    blocks.insert(blocks.end(), plan.blocks.begin(), plan.blocks.end());
  }
  // One pass over all blocks, with one table that serves each track in turn.
  SiteTable table;
  auto current = plans.begin();
  const auto finish_tracks_until = [&](decltype(current) stop) {
    for (; current != stop; ++current) {
      add_summarised(reader, current->second, table);
      if (!table.entries().empty()) visit(current->first, table);
      table.clear();
    }
  };
  for_each_zone_block(reader, blocks, [&](TrackId track, const ZoneBlock& block) {
    finish_tracks_until(plans.find(track));
    add_scanned(block, selection.range, table);
  });
  finish_tracks_until(plans.end());
}

CallTree call_tree(Reader& reader, const Selection& selection) {
  const StretchPlan plan = plan_stretches(reader, selection, SummaryKind::kTree);
  CallTree tree;
  for (const StretchId stretch : plan.summaries) {
    Rows row =
        reader.database().query("SELECT tree FROM stretch_summaries WHERE stretch_id = ?", stretch);
    expect_intact(row.next(), "a summary is missing");
    tree.merge_encoded(row.blob(0), reader.catalog().sites.size());
  }
  const auto add_where = [&](const std::vector<BlockRef>& blocks, auto counts) {
    for_each_zone_block(reader, blocks, [&](TrackId, const ZoneBlock& block) {
      tree.place(block, [&](const Zone& zone, CallTree::NodeId node) {
        if (counts(zone)) tree.totals(node).add(zone.duration_ns, zone.self_ns);
      });
    });
  };
  const TimeRange range = selection.range;
  add_where(plan.blocks, [range](const Zone& zone) { return counts_in_scan(zone, range); });
  // A side row does not know its call path; its block does.
  add_where(blocks_of(reader, plan.late_zones),
            [range](const Zone& zone) { return zone.late && range.contains(zone.start_ns); });
  return tree;
}

}  // namespace tickline::store
