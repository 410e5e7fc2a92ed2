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

RowWriter::Growing*& RowWriter::recent(BlockKind kind, std::uint32_t owner) {
  constexpr std::size_t kKindStride = 73;
  return recent_[(owner + kKindStride * raw(kind)) % recent_.size()];
}

void RowWriter::add(BlockKind kind, std::uint32_t owner, const Row& row) {
  const auto [first_ns, last_ns] = row_extent(kind, row);
  Growing*& known = recent(kind, owner);
  if (known == nullptr || known->entry.owner != owner || known->entry.kind != kind) {
    const auto [found, added] = growing_.try_emplace({kind, owner});
    known = &found->second;
    if (added) known->entry = {blocks_.new_id(), kind, owner, first_ns, last_ns};
  }
  Growing& block = *known;
  block.entry.first_ns = std::min(block.entry.first_ns, first_ns);
  block.entry.last_ns = std::max(block.entry.last_ns, last_ns);
  ++block.entry.count;
  block.rows.push_back(row);
  block.changed = true;
  ++pending_rows_;
  if (block.rows.size() >= tuning_.block_rows) close(kind, owner);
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
  recent(entry.kind, entry.owner) = nullptr;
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
