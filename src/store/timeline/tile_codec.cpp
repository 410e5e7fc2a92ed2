#include "store/timeline/tile_codec.hpp"

#include <array>
#include <bit>

#include "store/codec/columns.hpp"

namespace tickline::store {
namespace {

// One column, because a tile is too small to pay for more. docs/format.md lists its numbers.

constexpr std::size_t kMaxTileMarks = 1 << 16;

template <typename AnyMark>
void put_times(ByteWriter& out, const AnyMark& mark, Nanos& last_end_ns) {
  out.put(mark.items);
  out.put_signed(mark.start_ns - last_end_ns);
  out.put(mark.end_ns - mark.start_ns);
  last_end_ns = mark.end_ns;
}

template <typename AnyMark>
void get_times(ByteReader& in, AnyMark& mark, Nanos& last_end_ns) {
  mark.items = static_cast<std::int64_t>(in.get_below(kMaxTime));
  mark.start_ns = wrapping_add(last_end_ns, in.get_signed());
  expect_intact(mark.items > 0 && mark.start_ns >= -kMaxTime && mark.start_ns <= kMaxTime,
                "a mark is out of range");
  mark.end_ns = mark.start_ns + static_cast<Nanos>(in.get_below(kMaxTime - mark.start_ns + 1));
  last_end_ns = mark.end_ns;
}

void put_real(ByteWriter& out, double value) {
  out.put(__builtin_bswap64(std::bit_cast<std::uint64_t>(value)));
}

double get_real(ByteReader& in) {
  return std::bit_cast<double>(__builtin_bswap64(in.get()));
}

Mark get_mark(ByteReader& in, std::uint32_t last_row, Nanos& last_end_ns) {
  Mark mark;
  const std::uint64_t head = in.get_below(std::uint64_t{kMaxRows - last_row} * 32);
  mark.row = last_row + head / 32;
  mark.flags = head % 16;
  get_times(in, mark, last_end_ns);
  mark.key = in.get_signed();
  if ((head & 16) != 0) mark.label = static_cast<TextId>(in.get());
  mark.peak_start_ns = mark.start_ns;
  mark.peak_duration_ns = mark.busy_ns = mark.end_ns - mark.start_ns;
  if (mark.items == 1) return mark;
  mark.busy_ns = static_cast<Nanos>(in.get_below(std::uint64_t{INT64_MAX} + 1));
  mark.peak_start_ns += static_cast<Nanos>(in.get_below(mark.end_ns - mark.start_ns + 1));
  mark.peak_duration_ns = static_cast<Nanos>(in.get_below(mark.end_ns - mark.peak_start_ns + 1));
  return mark;
}

}  // namespace

Bytes encode_tile(const Tile& tile) {
  std::array<ByteWriter, 1> columns;
  ByteWriter& out = columns[0];
  out.put(tile.shift);
  out.put(tile.rows);
  out.put(tile.marks.size());
  out.put(tile.samples.size());
  Nanos last_end_ns = 0;
  std::uint32_t last_row = 0;
  for (const Mark& mark : tile.marks) {
    out.put((mark.row - last_row) * 32 + (mark.label != kNoText ? 16 : 0) + mark.flags);
    last_row = mark.row;
    put_times(out, mark, last_end_ns);
    out.put_signed(mark.key);
    if (mark.label != kNoText) out.put(raw(mark.label));
    if (mark.items == 1) continue;
    out.put(mark.busy_ns);
    out.put(mark.peak_start_ns - mark.start_ns);
    out.put(mark.peak_duration_ns);
  }
  for (const PlotMark& mark : tile.samples) {
    put_times(out, mark, last_end_ns);
    for (const double value : {mark.min, mark.max, mark.first, mark.last}) put_real(out, value);
  }
  return pack_columns(columns, 1);
}

Tile decode_tile(ByteSpan blob) {
  const UnpackedColumns columns(blob);
  ByteReader in = columns[0];
  Tile tile;
  tile.shift = static_cast<int>(in.get_below(kMaxShift + 1));
  tile.rows = in.get_below(kMaxZoneDepth + 2);
  tile.marks.resize(in.get_below(kMaxTileMarks));
  tile.samples.resize(in.get_below(kMaxTileMarks));
  Nanos last_end_ns = 0;
  std::uint32_t last_row = 0;
  for (Mark& mark : tile.marks) {
    mark = get_mark(in, last_row, last_end_ns);
    last_row = mark.row;
  }
  for (PlotMark& mark : tile.samples) {
    get_times(in, mark, last_end_ns);
    for (double* value : {&mark.min, &mark.max, &mark.first, &mark.last}) *value = get_real(in);
  }
  return tile;
}

}  // namespace tickline::store
