#include "store/write/row_writer.hpp"

#include <utility>

namespace tickline::store {
namespace {

EncodedBlock encode(BlockKind kind, std::vector<Row>& rows) {
  sort_by_time(rows);
  EncodedBlock encoded{encode_row_block(kind, rows)};
  if (has_tiles(kind)) encoded.tile = summarise(kind, rows);
  return encoded;
}

}  // namespace

void RowWriter::add(BlockKind kind, std::uint32_t owner, const Row& row) {
  const auto [found, added] = growing_.try_emplace({kind, owner});
  Growing& block = found->second;
  const auto [first_ns, last_ns] = row_extent(kind, row);
  if (added) block.entry = {blocks_.new_id(), kind, owner, first_ns, last_ns};
  block.entry.first_ns = std::min(block.entry.first_ns, first_ns);
  block.entry.last_ns = std::max(block.entry.last_ns, last_ns);
  ++block.entry.count;
  block.rows.push_back(row);
  block.changed = true;
  ++pending_rows_;
  if (block.rows.size() >= tuning_.block_rows) finish_block(found);
  if (pending_rows_ > tuning_.pending_rows) stay_within_budget();
}

void RowWriter::close(BlockKind kind, std::uint32_t owner) {
  const auto found = growing_.find({kind, owner});
  if (found != growing_.end()) finish_block(found);
}

void RowWriter::write() {
  for (auto& [key, block] : growing_) {
    if (!std::exchange(block.changed, false)) continue;
    blocks_.write_draft(block.entry, encode(block.entry.kind, block.rows));
  }
}

void RowWriter::finish() {
  while (!growing_.empty()) finish_block(growing_.begin());
}

RowWriter::GrowingBlocks::iterator RowWriter::finish_block(GrowingBlocks::iterator block) {
  const BlockEntry& entry = block->second.entry;
  pending_rows_ -= entry.count;
  blocks_.write_final(entry, [kind = entry.kind, rows = std::move(block->second.rows)]() mutable {
    EncodedBlock encoded = encode(kind, rows);
    encoded.terms = terms_of(kind, rows);
    return encoded;
  });
  return growing_.erase(block);
}

// Finishing all that are at least half the average size frees at least half of the rows.
void RowWriter::stay_within_budget() {
  const std::size_t threshold = pending_rows_ / growing_.size() / 2;
  for (auto block = growing_.begin(); block != growing_.end();) {
    block = block->second.rows.size() >= threshold ? finish_block(block) : std::next(block);
  }
}

}  // namespace tickline::store
