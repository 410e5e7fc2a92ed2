#include "store/read/track_lives.hpp"

#include "store/read/zones.hpp"

namespace tickline::store {

std::vector<Life> track_lives(Reader& reader, const std::vector<bool>& is_wanted) {
  const Catalog& catalog = reader.catalog();
  std::vector<Life> lives(catalog.tracks.size());
  // Each row holds a track, and a first and a last time on its clock.
  const auto include = [&](Rows rows) {
    while (rows.next()) {
      if (rows.is_null(0)) continue;
      const auto track = checked_id<TrackId>(rows.integer(0), catalog.tracks);
      if (!is_wanted[raw(track)]) continue;
      const ClockId clock = catalog.clock_of(track);
      lives[raw(track)].include({reader.to_capture_time(clock, rows.integer(1)),
                                 reader.to_capture_time(clock, rows.integer(2))});
    }
  };
  Database& database = reader.database();
  for (const BlockKind kind : {BlockKind::kZones, BlockKind::kLongZones, BlockKind::kLockEvents}) {
    include(database.query(
        "SELECT owner_id, min(first_ns), max(last_ns) FROM blocks WHERE kind = ? GROUP BY owner_id",
        kind));
  }
  include(database.query(
      "SELECT track_id, min(time_ns), max(time_ns) FROM stored_messages GROUP BY track_id"));
  include(database.query("SELECT track_id, start_ns, start_ns + duration_ns FROM stored_frames"));
  include(database.query("SELECT track_id, start_ns, ? FROM open_zones", kMaxTime));

  // The bounds of a block of zones are their starts.
  std::vector<BlockRef> last_blocks;
  for (std::uint32_t track = 0; track < lives.size(); ++track) {
    if (!is_wanted[track]) continue;
    const std::vector<BlockRef> blocks = reader.blocks(BlockKind::kZones, track, {});
    if (!blocks.empty()) last_blocks.push_back(blocks.back());
  }
  for_each_zone_block(reader, last_blocks, [&](TrackId track, const ZoneBlock& block) {
    for (const Zone& zone : block.zones) {
      lives[raw(track)].include({zone.start_ns, saturating_add(zone.start_ns, zone.duration_ns)});
    }
  });
  for (Life& life : lives) life.last_ns = std::min(life.last_ns, catalog.info.duration_ns);
  return lives;
}

}  // namespace tickline::store
