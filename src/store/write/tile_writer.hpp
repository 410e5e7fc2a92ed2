#pragma once

#include <map>

#include "store/schema.hpp"
#include "store/timeline/tile.hpp"

namespace tickline::store {

// Builds each owner's pyramid: a tile for each block, and one more above every eight of a level.
class TileWriter {
 public:
  explicit TileWriter(Database& database) : database_(database) {}

  // An owner's blocks come in order. The next call replaces a draft's tile.
  void write(BlockKind kind, std::uint32_t owner, BlockId block, const EncodedTile& tile,
             bool is_draft);

 private:
  struct Place {
    BlockKind kind;
    std::uint32_t owner;
    std::int64_t level;
    std::int64_t position;
  };

  void store(const Place& place, std::int64_t id, const EncodedTile& tile);
  EncodedTile summarise_children(const Place& parent);

  Database& database_;
  std::map<std::pair<BlockKind, std::uint32_t>, std::int64_t> finished_blocks_;
  std::int64_t last_parent_id_ = 0;  // They count down, apart from the blocks' ids.
};

}  // namespace tickline::store
