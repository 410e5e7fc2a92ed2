#pragma once

#include <string_view>

#include "store/codec/columns.hpp"
#include "store/codec/row_block.hpp"

namespace tickline::store {

// Gives what decode_row_block() does a few rows at a time, so that they stay in the nearest cache.
// It throws Damage.
class RowDecoder {
 public:
  RowDecoder(BlockKind kind, ByteSpan blob);

  std::size_t rows_left() const { return rows_left_; }
  // Empty at the end. Valid until the next call.
  std::span<const Row> next_rows();

 private:
  struct Column {
    ByteReader in;
    std::int64_t value = 0;  // The latest.
  };

  std::string_view codings_;
  UnpackedColumns unpacked_;
  std::array<Column, std::tuple_size_v<Row>> columns_;
  std::size_t rows_left_ = 0;
  Nanos time_ns_ = -kMaxTime;
  std::array<Row, 128> rows_{};
};

inline bool row_touches(BlockKind kind, const Row& row, TimeRange range) {
  if (row[0] > range.from_ns && row[0] < range.to_ns) return true;
  const auto [first_ns, last_ns] = row_extent(kind, row);
  return range.touches(first_ns, last_ns);
}

}  // namespace tickline::store
