#include "store/read/rows_in_order.hpp"

#include <algorithm>
#include <utility>

namespace tickline::store {
namespace {

// Bounds how often a block is decoded.
constexpr std::size_t kMaxPieces = 32;

}  // namespace

RowsInOrder::RowsInOrder(Reader& reader, BlockKind kind, const std::vector<Owner>& owners,
                         TimeRange range, std::size_t budget_rows)
    : reader_(reader), kind_(kind), budget_rows_(budget_rows) {
  for (const Owner& owner : owners) {
    const TimeRange clock_range = reader.to_clock_range(owner.clock, range);
    for (const BlockRef& ref : reader.blocks(kind, owner.id, clock_range)) {
      blocks_.push_back(
          {ref, owner.clock, clock_range, reader.to_capture_time(owner.clock, ref.first_ns)});
    }
  }
  std::sort(blocks_.begin(), blocks_.end(),
            [](const Block& a, const Block& b) { return a.first_ns < b.first_ns; });
}

bool RowsInOrder::next() {
  if (current_) {
    current_->rows.pop_back();
    if (current_->rows.empty() && current_->resume_at != 0) load(*current_);
    queue(std::move(current_));
  }
  while (opened_blocks_ < blocks_.size() &&
         (heap_.empty() || blocks_[opened_blocks_].first_ns <= heap_.front()->time_ns)) {
    auto cursor = std::make_unique<Cursor>(Cursor{&blocks_[opened_blocks_++]});
    load(*cursor);
    queue(std::move(cursor));
    reader_.report_progress(static_cast<double>(opened_blocks_) /
                            static_cast<double>(blocks_.size()));
  }
  if (heap_.empty()) return false;
  std::pop_heap(heap_.begin(), heap_.end(), is_later);
  current_ = std::move(heap_.back());
  heap_.pop_back();
  return true;
}

bool RowsInOrder::is_later(const std::unique_ptr<Cursor>& a, const std::unique_ptr<Cursor>& b) {
  return std::pair(a->time_ns, a->block->ref.id) > std::pair(b->time_ns, b->block->ref.id);
}

void RowsInOrder::load(Cursor& cursor) {
  const std::vector<Row> all = decode_row_block(kind_, reader_.read_block(cursor.block->ref));
  expect_intact(all.empty() || all.front()[0] >= cursor.block->ref.first_ns,
                "a block starts before its first time");
  const std::size_t share =
      std::max(budget_rows_ / (heap_.size() + 1), all.size() / kMaxPieces + 1);
  std::size_t at = cursor.resume_at;
  std::vector<Row> kept;
  kept.reserve(std::min(share, all.size()));
  for (; at < all.size() && kept.size() < share; ++at) {
    const auto [first_ns, last_ns] = row_extent(kind_, all[at]);
    if (cursor.block->clock_range.touches(first_ns, last_ns)) kept.push_back(all[at]);
  }
  std::reverse(kept.begin(), kept.end());
  cursor.rows = std::move(kept);
  cursor.resume_at = at < all.size() ? at : 0;
}

void RowsInOrder::queue(std::unique_ptr<Cursor> cursor) {
  if (cursor->rows.empty()) return;
  cursor->time_ns = reader_.to_capture_time(cursor->block->clock, cursor->rows.back()[0]);
  heap_.push_back(std::move(cursor));
  std::push_heap(heap_.begin(), heap_.end(), is_later);
}

}  // namespace tickline::store
