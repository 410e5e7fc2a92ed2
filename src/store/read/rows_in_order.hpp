#pragma once

#include <memory>
#include <vector>

#include "store/codec/row_block.hpp"
#include "store/reader.hpp"

namespace tickline::store {

// The rows of several owners that touch a range, by their first time in capture time. Rows of one
// owner that tie come in the order in which they were written.
class RowsInOrder {
 public:
  struct Owner {
    std::uint32_t id = 0;
    ClockId clock{};
  };

  // Where many blocks overlap, each keeps about its share of `budget_rows` and is decoded again.
  RowsInOrder(Reader& reader, BlockKind kind, const std::vector<Owner>& owners, TimeRange range,
              std::size_t budget_rows = 1 << 19);

  // Moves to the next row, if there is one.
  bool next();

  std::uint32_t owner() const { return current_->block->ref.owner; }
  Nanos time_ns() const { return current_->time_ns; }
  const Row& row() const { return current_->rows[current_->at]; }

 private:
  struct Block {
    BlockRef ref;
    ClockId clock{};
    TimeRange clock_range;
    Nanos first_ns = 0;  // In capture time.
  };
  struct Cursor {
    const Block* block = nullptr;
    Nanos time_ns = 0;
    std::vector<Row> rows;
    std::size_t at = 0;
    std::size_t resume_at = 0;  // The position of the first row that was not kept, or 0.
  };

  static bool is_later(const std::unique_ptr<Cursor>& a, const std::unique_ptr<Cursor>& b);
  void load(Cursor& cursor);
  void queue(std::unique_ptr<Cursor> cursor);

  Reader& reader_;
  BlockKind kind_;
  std::size_t budget_rows_;
  std::vector<Block> blocks_;  // By first time.
  std::size_t opened_blocks_ = 0;
  std::vector<std::unique_ptr<Cursor>> heap_;
  std::unique_ptr<Cursor> current_;
};

}  // namespace tickline::store
