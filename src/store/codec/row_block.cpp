#include "store/codec/row_block.hpp"

#include <algorithm>
#include <bit>
#include <string_view>

#include "store/codec/row_decoder.hpp"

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

// Each number has one byte whose top bit is clear.
std::size_t count_numbers(ByteSpan bytes) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  std::size_t count = 0;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), 8);
    count += (~word >> 7 & kOnes) * kOnes >> 56;
  }
  return count + std::ranges::count_if(bytes, [](std::uint8_t byte) { return byte < 0x80; });
}

// As in.get(), but faster for numbers of three or four bytes, as times of milliseconds are.
inline std::uint64_t get_wide(ByteReader& in) {
  if (std::endian::native != std::endian::little || in.remaining() < 4) return in.get();
  std::uint32_t word = 0;
  std::memcpy(&word, ByteReader(in).get_bytes(4).data(), 4);
  const std::uint32_t ends = ~word & 0x80808080U;
  if (ends == 0) return in.get();
  in.get_bytes(std::countr_zero(ends) / 8 + 1);
  const std::uint32_t own = word & (ends ^ (ends - 1));
  return (own & 0x7fU) | (own >> 1 & 0x3f80U) | (own >> 2 & 0x1fc000U) | (own >> 3 & 0xfe00000U);
}

// Goes on from `value`, and returns what is left of the input.
template <char kCoding>
ByteReader decode_column(ByteReader in, bool has_single_bytes, std::int64_t value,
                         std::span<Row> rows, std::size_t column) {
  if (!has_single_bytes) {
    for (Row& row : rows) row[column] = value = decode_value(kCoding, get_wide(in), value);
    return in;
  }
  const std::uint8_t* bytes = in.get_bytes(rows.size()).data();
  unsigned any_bits = 0;
  for (Row& row : rows) {
    const std::uint8_t byte = *bytes++;
    any_bits |= byte;
    row[column] = value = decode_value(kCoding, byte, value);
  }
  expect_intact(any_bits < 0x80, "a number is cut off");
  return in;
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

RowDecoder::RowDecoder(BlockKind kind, ByteSpan blob) : codings_(codings(kind)), unpacked_(blob) {
  for (std::size_t column = 0; column < codings_.size(); ++column)
    columns_[column].in = unpacked_[column];
  const ByteSpan times = unpacked_[0].get_bytes(unpacked_[0].remaining());
  expect_intact(times.empty() || times.back() < 0x80, "a number is cut off");
  rows_left_ = count_numbers(times);
  expect_intact(rows_left_ <= kMaxBlockRows, "a block has too many rows");
}

std::span<const Row> RowDecoder::next_rows() {
  const std::span rows(rows_.data(), std::min(rows_.size(), rows_left_));
  for (std::size_t column = 0; column < codings_.size(); ++column) {
    if (unpacked_[column].remaining() == 0) continue;
    auto& [in, value] = columns_[column];
    const char coding = codings_[column];
    const auto decode = coding == 'p'   ? decode_column<'p'>
                        : coding == 'd' ? decode_column<'d'>
                                        : decode_column<'x'>;
    in = decode(in, in.remaining() == rows_left_, value, rows, column);
    if (!rows.empty()) value = rows.back()[column];
  }
  for (const Row& row : rows) {
    expect_intact(row[0] >= time_ns_ && row[0] <= kMaxTime, "a time is out of order");
    time_ns_ = row[0];
  }
  rows_left_ -= rows.size();
  return rows;
}

std::vector<Row> decode_row_block(BlockKind kind, ByteSpan blob) {
  RowDecoder decoder(kind, blob);
  std::vector<Row> rows;
  rows.reserve(decoder.rows_left());
  while (decoder.rows_left() > 0) {
    const std::span<const Row> more = decoder.next_rows();
    rows.insert(rows.end(), more.begin(), more.end());
  }
  return rows;
}

}  // namespace tickline::store
