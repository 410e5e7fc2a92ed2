#pragma once

#include <span>

#include "store/codec/row_block.hpp"
#include "store/codec/zone_block.hpp"
#include "store/timeline/marks.hpp"

namespace tickline::store {

// A tile above the blocks summarises this many of the level below.
inline constexpr std::int64_t kTilesPerParent = 8;

// The marks of a block, or of several tiles, at one shift. A plot has only `samples`.
struct Tile {
  int shift = 0;
  std::uint32_t rows = 0;  // With those beyond kMaxRows.
  std::vector<Mark> marks;
  std::vector<PlotMark> samples;
};

// A row of `tiles`, with its data.
struct EncodedTile {
  Nanos first_ns = INT64_MAX;  // Later than last_ns if it has no marks.
  Nanos last_ns = INT64_MIN;
  std::uint32_t rows = 0;
  Bytes data;
};

// The timeline shows allocations and cycles as their plots, and pauses as their zones.
inline bool has_tiles(BlockKind kind) {
  return kind != BlockKind::kLinks && kind != BlockKind::kAttributes &&
         kind != BlockKind::kAllocations && kind != BlockKind::kPauses &&
         kind != BlockKind::kLoopEvents;
}

// The marks of a block's items. Zones that outlast it are left to their track's long zones.
Tile marks_of(const ZoneBlock& block, int shift);
Tile marks_of(BlockKind kind, std::span<const Row> rows, int shift);

// These choose a shift at which the tile is a small fraction of what it summarises. Rows are in
// time order.
EncodedTile summarise(const ZoneBlock& block);
EncodedTile summarise(BlockKind kind, std::span<const Row> rows);
EncodedTile summarise(BlockKind kind, std::span<const Tile> children);

}  // namespace tickline::store
