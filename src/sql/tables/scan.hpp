#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/steps.hpp"
#include "sql/tables/source.hpp"
#include "sql/value.hpp"

namespace tickline::sql {

// The integers from `first` up to, but without, `end`.
struct Interval {
  std::int64_t first = INT64_MIN;
  std::int64_t end = INT64_MAX;
};

// What a statement's constraints leave of a table.
struct Bounds {
  Interval times;
  Interval owners;  // The ids of tracks, plots or processes.
  std::optional<TraceId> trace;
};

// Goes through the rows of a table.
class RowCursor {
 public:
  virtual ~RowCursor() = default;

  // Goes to the first row. It may be called again at any time.
  virtual void start(const Bounds& bounds) = 0;
  virtual void next() = 0;
  virtual bool at_end() const = 0;
  // The same in every scan: SQLite unites the results of an OR by it.
  virtual std::int64_t row_id() const = 0;
  virtual Value column(int number) = 0;
};

// Walks the rows of one kind of block, owner by owner and block by block. A subclass for each
// table chooses a block's rows and gives their columns.
class Scan : public RowCursor {
 public:
  Scan(Source& source, store::BlockKind kind) : source_(source), kind_(kind) {}

  void start(const Bounds& bounds) final;
  void next() final {
    if (++row_ >= chosen_.size()) next_block();
  }
  bool at_end() const final { return row_ >= chosen_.size(); }
  std::int64_t row_id() const final;

 protected:
  using Positions = std::vector<std::uint32_t>;

  // May change the order in which the blocks of the next owner are visited.
  virtual void begin_owner(std::vector<store::BlockRef>& /*blocks*/) {}
  // Given the positions of the current block that lie in the range, drops those that are no rows.
  virtual void choose(Positions& /*positions*/) {}

  Source& source() const { return source_; }
  std::uint32_t owner() const { return owner_; }
  const DecodedBlock& block() const { return *block_; }
  // The blocks of this owner that are still to come.
  std::span<const store::BlockRef> later_blocks() const {
    return std::span(blocks_).subspan(next_block_);
  }
  std::uint32_t position() const { return chosen_[row_]; }
  const store::Row& row() const { return block_->rows[position()]; }

 private:
  void next_block();
  bool next_owner();

  Source& source_;
  store::BlockKind kind_;
  TimeRange range_;
  std::int64_t next_owner_ = 0;
  std::int64_t end_owner_ = 0;
  std::uint32_t owner_ = 0;
  std::vector<store::BlockRef> blocks_;
  std::size_t next_block_ = 0;
  std::shared_ptr<const DecodedBlock> block_;
  Positions chosen_;
  std::size_t row_ = 0;
};

}  // namespace tickline::sql
