#include "store/write/tile_writer.hpp"

#include "store/timeline/tile_codec.hpp"

namespace tickline::store {

void TileWriter::write(BlockKind kind, std::uint32_t owner, BlockId block, const EncodedTile& tile,
                       bool is_draft) {
  std::int64_t& finished = finished_blocks_[{kind, owner}];
  Place place{kind, owner, 0, finished};
  store(place, block, tile);
  if (is_draft) return;
  ++finished;
  while ((place.position + 1) % kTilesPerParent == 0) {
    place = {kind, owner, place.level + 1, place.position / kTilesPerParent};
    store(place, --last_parent_id_, summarise_children(place));
  }
}

void TileWriter::store(const Place& place, std::int64_t id, const EncodedTile& tile) {
  database_.run("REPLACE INTO tiles VALUES(?, ?, ?, ?, ?, ?, ?, ?)", place.kind, place.owner,
                place.level, place.position, tile.first_ns, tile.last_ns, tile.rows, id);
  database_.run("REPLACE INTO tile_data VALUES(?, ?)", id, ByteSpan(tile.data));
}

// They are read back from the file, so that a thousand tracks take no memory here.
EncodedTile TileWriter::summarise_children(const Place& parent) {
  std::vector<Tile> children;
  Rows rows = database_.query(
      "SELECT data FROM tiles JOIN tile_data USING (id) "
      "WHERE kind = ? AND owner_id = ? AND level = ? AND position >= ? ORDER BY position",
      parent.kind, parent.owner, parent.level - 1, parent.position * kTilesPerParent);
  while (rows.next()) children.push_back(decode_tile(rows.blob(0)));
  return summarise(parent.kind, children);
}

}  // namespace tickline::store
