#pragma once

#include <array>
#include <map>
#include <vector>

#include "store/codec/row_block.hpp"
#include "store/write/block_writer.hpp"
#include "store/write/tuning.hpp"

namespace tickline::store {

// Gathers the rows of each owner of each dense kind into blocks.
class RowWriter {
 public:
  RowWriter(BlockWriter& blocks, const Tuning& tuning) : blocks_(blocks), tuning_(tuning) {}

  void add(BlockKind kind, std::uint32_t owner, const Row& row);
  // Finishes the owner's block, because no more rows are expected.
  void close(BlockKind kind, std::uint32_t owner);
  // Saves the growing blocks as drafts.
  void write();
  void finish();

 private:
  struct Growing {
    BlockEntry entry;
    std::vector<Row> rows;
    bool changed = false;
  };
  using GrowingBlocks = std::map<std::pair<BlockKind, std::uint32_t>, Growing>;

  Growing*& recent(BlockKind kind, std::uint32_t owner);
  GrowingBlocks::iterator finish_block(GrowingBlocks::iterator block);
  void stay_within_budget();

  BlockWriter& blocks_;
  const Tuning& tuning_;
  GrowingBlocks growing_;
  std::array<Growing*, 1024> recent_{};  // Spares most rows the search of `growing_`.
  std::size_t pending_rows_ = 0;
};

}  // namespace tickline::store
