#include "store/timeline/tile.hpp"

#include <bit>

#include "model/activity.hpp"
#include "store/timeline/tile_codec.hpp"

namespace tickline::store {
namespace {

// A view that needs finer buckets than a tile's reads the level below. So these bound both the
// tiles' size and the items that a query decodes for each pixel.
constexpr std::int64_t kZonesPerBucket = 256;
constexpr std::int64_t kRowsPerBucket = 64;
constexpr std::int64_t kMaxBuckets = 64;
// Deep stacks make many marks in each bucket; their tiles get fewer buckets.
constexpr std::int64_t kItemsPerMark = 16;
constexpr std::int64_t kMaxMarks = 2048;

int shift_for(BlockKind kind, std::int64_t items, Nanos span_ns) {
  const std::int64_t per_bucket = kind == BlockKind::kZones ? kZonesPerBucket : kRowsPerBucket;
  const std::int64_t buckets = std::clamp<std::int64_t>(items / per_bucket, 1, kMaxBuckets);
  const auto bucket_ns = static_cast<std::uint64_t>(span_ns / buckets);
  return std::min(static_cast<int>(std::bit_width(bucket_ns)), kMaxShift);
}

Tile merged(std::span<const Tile> tiles, int shift) {
  Merger<Mark> marks(shift);
  Merger<PlotMark> samples(shift);
  std::uint32_t rows = 0;
  for (const Tile& tile : tiles) {
    for (const Mark& mark : tile.marks) marks.add(mark);
    for (const PlotMark& mark : tile.samples) samples.add(mark);
    rows = std::max(rows, tile.rows);
  }
  return {shift, rows, marks.take(), samples.take()};
}

struct Extent {
  Nanos first_ns = INT64_MAX;
  Nanos last_ns = INT64_MIN;
  std::int64_t items = 0;

  explicit Extent(std::span<const Tile> tiles) {
    const auto include = [this](const auto& mark) {
      first_ns = std::min(first_ns, mark.start_ns);
      last_ns = std::max(last_ns, mark.end_ns);
      items += mark.items;
    };
    for (const Tile& tile : tiles) {
      std::for_each(tile.marks.begin(), tile.marks.end(), include);
      std::for_each(tile.samples.begin(), tile.samples.end(), include);
    }
  }
  Nanos span_ns() const { return items == 0 ? 0 : last_ns - first_ns; }
};

EncodedTile encode_within_budget(Tile tile) {
  const Extent extent({&tile, 1});
  const std::int64_t budget = std::clamp(extent.items / kItemsPerMark, kMaxBuckets, kMaxMarks);
  while (std::ssize(tile.marks) > budget && tile.shift < kMaxShift &&
         (extent.span_ns() >> tile.shift) != 0) {
    tile = merged({&tile, 1}, tile.shift + 1);
  }
  return {extent.first_ns, extent.last_ns, tile.rows, encode_tile(tile)};
}

Mark mark_of(BlockKind kind, const Row& row) {
  if (kind == BlockKind::kMessages) {
    return Mark::single(0, row[message_column::kTime], 0, row[message_column::kId], kNoText,
                        static_cast<std::uint8_t>(row[message_column::kFlags]));
  }
  if (kind == BlockKind::kStackSamples) {
    namespace column = stack_sample_column;
    return Mark::single(row[column::kPageFaults] != 0 ? 1 : 0, row[column::kTime], 0,
                        row[column::kStack], kNoText, 0);
  }
  expect_intact(row[1] >= 0 && row[1] <= kMaxTime - row[0], "a duration is out of range");
  if (kind == BlockKind::kFrames) {
    return Mark::single(0, row[frame_column::kStart], row[frame_column::kDuration],
                        row[frame_column::kIndex], kNoText, 0);
  }
  if (kind == BlockKind::kThreadSlices) {
    namespace column = slice_column;
    return Mark::single(
        std::min<std::uint64_t>(row[column::kState], raw(ThreadState::kInSystemCall)),
        row[column::kStart], row[column::kDuration], row[column::kCore], kNoText, 0);
  }
  if (kind == BlockKind::kLockEvents) {
    namespace column = lock_column;
    return Mark::single(std::min<std::uint64_t>(row[column::kRow], kMaxZoneDepth),
                        row[column::kStart], row[column::kDuration], row[column::kLock], kNoText,
                        row[column::kFinished] != 0 ? 0 : mark_flag::kUnfinished);
  }
  namespace column = span_column;
  return Mark::single(std::min<std::uint64_t>(row[column::kLane], kMaxZoneDepth),
                      row[column::kStart], row[column::kDuration], row[column::kSite],
                      static_cast<TextId>(row[column::kLabel]),
                      row[column::kFinished] != 0 ? 0 : mark_flag::kUnfinished);
}

}  // namespace

Tile marks_of(const ZoneBlock& block, int shift) {
  // What Merger would do zone by zone, with less work for each: the recorder runs this.
  struct Growing {
    Nanos bucket_end_ns = INT64_MIN;
    std::int64_t items = 0;
    Nanos busy_ns = 0;
    Nanos peak_ns = 0;
    const Zone* first = nullptr;
    const Zone* last = nullptr;
    const Zone* peak = nullptr;
  };
  Merger<Mark> marks(shift);
  const auto finish = [&](const Growing& growing) {
    if (growing.items == 0) return;
    const Zone& peak = *growing.peak;
    marks.add(
        {growing.first->start_ns, growing.last->start_ns + growing.last->duration_ns,
         growing.busy_ns, growing.items, peak.depth, peak.label, peak.start_ns, peak.duration_ns,
         raw(peak.site),
         static_cast<std::uint8_t>(peak.state == ZoneState::kCut ? mark_flag::kUnfinished : 0)});
  };

  std::vector<Growing> rows;
  std::uint32_t row_count = 0;
  const Nanos bucket_ns = Nanos{1} << shift;
  for (const Zone& zone : block.zones) {
    if (zone.depth >= rows.size()) [[unlikely]] {
      row_count = std::max(row_count, zone.depth + 1);
      if (zone.depth >= kMaxRows) continue;
      rows.resize(zone.depth + 1);
    }
    if (zone.state == ZoneState::kOpen) [[unlikely]]
      continue;
    Growing& growing = rows[zone.depth];
    const Nanos duration_ns = zone.duration_ns;
    if (zone.start_ns >= growing.bucket_end_ns || duration_ns >= bucket_ns) [[unlikely]] {
      finish(growing);
      // After a long zone, the next one of its row starts in a later bucket.
      growing = {
          (zone.start_ns | (bucket_ns - 1)) + 1, 1, duration_ns, duration_ns, &zone, &zone, &zone};
      continue;
    }
    ++growing.items;
    growing.busy_ns += duration_ns;
    growing.last = &zone;
    const bool is_peak = duration_ns > growing.peak_ns;
    growing.peak = is_peak ? &zone : growing.peak;
    growing.peak_ns = std::max(growing.peak_ns, duration_ns);
  }
  std::for_each(rows.begin(), rows.end(), finish);
  return {shift, row_count, marks.take(), {}};
}

Tile marks_of(BlockKind kind, std::span<const Row> rows, int shift) {
  Merger<Mark> marks(shift);
  Merger<PlotMark> samples(shift);
  std::uint32_t row_count = 1;
  for (const Row& row : rows) {
    if (kind == BlockKind::kSamples) {
      namespace column = sample_column;
      samples.add(
          PlotMark::single(row[column::kTime], row[column::kIsReal] != 0
                                                   ? std::bit_cast<double>(row[column::kReal])
                                                   : static_cast<double>(row[column::kInteger])));
      continue;
    }
    const Mark mark = mark_of(kind, row);
    row_count = std::max(row_count, mark.row + 1);
    if (mark.row < kMaxRows) marks.add(mark);
  }
  return {shift, row_count, marks.take(), samples.take()};
}

EncodedTile summarise(const ZoneBlock& block) {
  const Nanos span_ns = block.zones.back().start_ns - block.zones.front().start_ns;
  return encode_within_budget(
      marks_of(block, shift_for(BlockKind::kZones, std::ssize(block.zones), span_ns)));
}

EncodedTile summarise(BlockKind kind, std::span<const Row> rows) {
  const Nanos span_ns = rows.back()[0] - rows.front()[0];
  return encode_within_budget(marks_of(kind, rows, shift_for(kind, std::ssize(rows), span_ns)));
}

EncodedTile summarise(BlockKind kind, std::span<const Tile> children) {
  const Extent extent(children);
  int shift = shift_for(kind, extent.items, extent.span_ns());
  for (const Tile& child : children) shift = std::max(shift, child.shift);
  return encode_within_budget(merged(children, shift));
}

}  // namespace tickline::store
