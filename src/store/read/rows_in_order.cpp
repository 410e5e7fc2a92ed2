#include "store/read/rows_in_order.hpp"

#include <algorithm>
#include <utility>

#include "store/codec/row_decoder.hpp"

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
    if (++current_->at < current_->rows.size() && heap_.empty()) {
      // Most blocks overlap no other.
      current_->time_ns = reader_.to_capture_time(current_->block->clock, row()[0]);
      if (opened_blocks_ == blocks_.size() || time_ns() < blocks_[opened_blocks_].first_ns)
        return true;
    }
    if (current_->at == current_->rows.size() && current_->resume_at != 0) load(*current_);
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
  RowDecoder decoder(kind_, reader_.read_block(cursor.block->ref));
  const std::size_t count = decoder.rows_left();
  const std::size_t share = std::max(budget_rows_ / (heap_.size() + 1), count / kMaxPieces + 1);
  const std::size_t first = std::exchange(cursor.resume_at, 0);
  cursor.at = 0;
  cursor.rows = std::vector<Row>();
  cursor.rows.reserve(std::min(share, count));
  for (std::size_t position = 0; position < count;) {
    for (const Row& row : decoder.next_rows()) {
      expect_intact(row[0] >= cursor.block->ref.first_ns, "a block starts before its first time");
      if (cursor.rows.size() == share) {
        cursor.resume_at = position;
        return;
      }
      if (position++ >= first && row_touches(kind_, row, cursor.block->clock_range))
        cursor.rows.push_back(row);
    }
  }
}

void RowsInOrder::queue(std::unique_ptr<Cursor> cursor) {
  if (cursor->at == cursor->rows.size()) return;
  cursor->time_ns = reader_.to_capture_time(cursor->block->clock, cursor->rows[cursor->at][0]);
  heap_.push_back(std::move(cursor));
  std::push_heap(heap_.begin(), heap_.end(), is_later);
}

}  // namespace tickline::store
