#include "store/codec/row_block.hpp"

#include <algorithm>
#include <string_view>

#include "store/codec/columns.hpp"

namespace tickline::store {
namespace {

// A letter for each column says how a value is coded against the one before it:
//   p  plain; d  the difference; x  the bytes of the XOR in reverse, which is short for reals
//   that have few digits.
std::string_view codings(BlockKind kind) {
  switch (kind) {
    case BlockKind::kSamples:
      return "dpdx";
    case BlockKind::kSpans:
    case BlockKind::kLongZones:
      return "dppppdp";
    case BlockKind::kFrames:
    case BlockKind::kMessages:
      return "dpd";
    case BlockKind::kLinks:
      return "dpppppp";
    case BlockKind::kAttributes:
      return "dpdpppxd";
    case BlockKind::kLockEvents:
      return "dppppdpp";
    case BlockKind::kThreadSlices:
    case BlockKind::kStackSamples:
      return "dppp";
    case BlockKind::kAllocations:
      return "dpppdp";
    case BlockKind::kPauses:
      return "dpppppp";
    case BlockKind::kLoopEvents:
      return "dppppddd";
    case BlockKind::kZones:
      break;
  }
  throw Damage("a block is of the wrong kind");
}

std::uint64_t encode_value(char coding, std::int64_t value, std::int64_t previous) {
  if (coding == 'x') return __builtin_bswap64(value ^ previous);
  return zigzag(coding == 'd' ? wrapping_subtract(value, previous) : value);
}

std::int64_t decode_value(char coding, std::uint64_t stored, std::int64_t previous) {
  if (coding == 'x') return static_cast<std::int64_t>(__builtin_bswap64(stored)) ^ previous;
  return wrapping_add(unzigzag(stored), coding == 'd' ? previous : 0);
}

}  // namespace

std::pair<Nanos, Nanos> row_extent(BlockKind kind, const Row& row) {
  const bool has_length = kind == BlockKind::kSpans || kind == BlockKind::kLinks ||
                          kind == BlockKind::kLongZones || kind == BlockKind::kFrames ||
                          kind == BlockKind::kLockEvents || kind == BlockKind::kThreadSlices ||
                          kind == BlockKind::kPauses || kind == BlockKind::kLoopEvents;
  const Nanos other_ns = has_length ? saturating_add(row[0], row[1]) : row[0];
  return {std::min(row[0], other_ns), std::max(row[0], other_ns)};
}

void sort_by_time(std::vector<Row>& rows) {
  const auto earlier = [](const Row& a, const Row& b) { return a[0] < b[0]; };
  if (!std::is_sorted(rows.begin(), rows.end(), earlier)) {
    std::stable_sort(rows.begin(), rows.end(), earlier);
  }
}

Bytes encode_row_block(BlockKind kind, const std::vector<Row>& rows) {
  const std::string_view coding = codings(kind);
  std::vector<ByteWriter> columns(coding.size());
  for (std::size_t column = 0; column < coding.size(); ++column) {
    std::uint8_t* out = columns[column].reserve(rows.size() * kMaxVarintBytes);
    std::int64_t previous = 0;
    std::int64_t any_bits = 0;
    for (const Row& row : rows) {
      out = write_varint(out, encode_value(coding[column], row[column], previous));
      previous = row[column];
      any_bits |= previous;
    }
    // A column of zeros is left empty, except the first, which gives the number of rows.
    if (column == 0 || any_bits != 0) columns[column].commit(out);
  }
  return pack_columns(columns);
}

std::vector<Row> decode_row_block(BlockKind kind, ByteSpan blob) {
  const std::string_view coding = codings(kind);
  const UnpackedColumns columns(blob);
  std::vector<Row> rows;
  rows.reserve(std::min(columns[0].remaining(), kMaxBlockRows));
  Nanos time_ns = 0;
  for (ByteReader in = columns[0]; in.remaining() > 0;) {
    time_ns = decode_value(coding[0], in.get(), time_ns);
    expect_intact(rows.size() < kMaxBlockRows, "a block has too many rows");
    expect_intact(time_ns >= (rows.empty() ? -kMaxTime : rows.back()[0]) && time_ns <= kMaxTime,
                  "a time is out of order");
    rows.push_back({time_ns});
  }
  for (std::size_t column = 1; column < coding.size(); ++column) {
    ByteReader in = columns[column];
    if (in.remaining() == 0) continue;
    std::int64_t value = 0;
    for (Row& row : rows) row[column] = value = decode_value(coding[column], in.get(), value);
  }
  return rows;
}

}  // namespace tickline::store
