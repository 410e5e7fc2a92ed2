#include "store/codec/zone_block.hpp"

#include <array>

#include "store/codec/columns.hpp"

namespace tickline::store {
namespace {

// Times are stored in event order, each as the distance from the event before it. The three kinds
// of distance follow different laws, so each has its own column.
enum Column : std::uint8_t {
  kHeader,      // First index, zone count, first start, carried zones, zones left open.
  kShape,       // Per zone: site * 4 + how many zones end before it (3: the rest follows).
  kStartGaps,   // Per zone.
  kLeafTimes,   // Per end that directly follows its own begin.
  kParentGaps,  // Per other end.
  kLabels,      // Per labelled zone: steps of position and of text id.
  kCuts,        // Per cut zone: step of position.
  kColumnCount,
};

constexpr std::uint32_t kNoisyColumns = 1U << kStartGaps | 1U << kLeafTimes | 1U << kParentGaps;
constexpr std::uint32_t kManyEnds = 3;

void encode_header(const ZoneBlock& block, std::size_t left_open, ByteWriter& out) {
  const Nanos first_ns = block.zones.front().start_ns;
  out.put(block.first_index);
  out.put(block.zones.size());
  out.put_signed(first_ns);
  out.put(block.carried.size());
  for (const CarriedZone& zone : block.carried) {
    out.put(block.first_index - zone.index);
    out.put(first_ns - zone.start_ns);
    out.put(raw(zone.site));
    out.put(raw(zone.label));
  }
  out.put(left_open);
}

// Returns the start of the first zone.
Nanos decode_header(ByteReader& in, std::size_t site_count, ZoneBlock& block) {
  block.first_index = static_cast<std::int64_t>(in.get_below(kMaxTime));
  block.zones.resize(in.get_below(kMaxBlockZones + 1));
  expect_intact(!block.zones.empty(), "a block has no zones");
  const Nanos first_ns = in.get_signed();
  expect_intact(first_ns >= -kMaxTime && first_ns <= kMaxTime, "a time is out of range");
  block.carried.resize(in.get_below(kMaxZoneDepth));
  for (CarriedZone& zone : block.carried) {
    zone.index = block.first_index - static_cast<std::int64_t>(in.get_below(block.first_index + 1));
    zone.start_ns = first_ns - static_cast<Nanos>(in.get_below(first_ns + kMaxTime + 1));
    zone.site = static_cast<SiteId>(in.get_below(site_count));
    zone.label = static_cast<TextId>(in.get());
  }
  return first_ns;
}

void decode_labels_and_cuts(const UnpackedColumns& columns, ZoneVector& zones) {
  std::size_t position = 0;
  std::int64_t label = 0;
  for (ByteReader in = columns[kLabels]; in.remaining() > 0;) {
    position += in.get_below(zones.size() - position);
    label = wrapping_add(label, in.get_signed());
    zones[position].label = static_cast<TextId>(label);
  }
  position = 0;
  for (ByteReader in = columns[kCuts]; in.remaining() > 0;) {
    position += in.get_below(zones.size() - position);
    expect_intact(zones[position].state == ZoneState::kFinished, "an open zone is cut");
    zones[position].state = ZoneState::kCut;
  }
}

}  // namespace

Bytes encode_zone_block(const ZoneBlock& block) {
  thread_local std::array<ByteWriter, kColumnCount> columns;
  thread_local std::vector<const Zone*> stack_space;
  for (ByteWriter& column : columns) column.clear();
  const std::size_t room = block.zones.size() * kMaxVarintBytes;
  std::uint8_t* shape = columns[kShape].reserve(room);
  std::uint8_t* start_gaps = columns[kStartGaps].reserve(room);
  std::uint8_t* leaf_times = columns[kLeafTimes].reserve(room);
  std::uint8_t* parent_gaps = columns[kParentGaps].reserve(room);
  stack_space.resize(block.zones.size());
  const Zone** const bottom = stack_space.data();
  const Zone** top = bottom;

  Nanos now_ns = block.zones.front().start_ns;
  // Ends the innermost zones. Those of earlier blocks have their ends elsewhere.
  const auto put_ends = [&](std::size_t count) __attribute__((always_inline)) {
    if (count == 0) return;
    const Zone* leaf = *--top;
    leaf_times = write_varint(leaf_times, leaf->duration_ns);
    now_ns += leaf->duration_ns;
    for (; count > 1 && top != bottom; --count) {
      const Zone* parent = *--top;
      const Nanos end_ns = parent->start_ns + parent->duration_ns;
      parent_gaps = write_varint(parent_gaps, end_ns - now_ns);
      now_ns = end_ns;
    }
  };

  const Zone* last_labelled = block.zones.data();
  const Zone* last_cut = block.zones.data();
  std::int64_t last_label = 0;
  std::size_t depth = block.carried.size();
  for (const Zone& zone : block.zones) {
    const std::size_t ends = depth - zone.depth;
    put_ends(ends);
    shape = write_varint(
        shape, std::uint64_t{raw(zone.site)} * 4 + std::min<std::size_t>(ends, kManyEnds));
    if (ends >= kManyEnds) shape = write_varint(shape, ends - kManyEnds);
    start_gaps = write_varint(start_gaps, zone.start_ns - now_ns);
    now_ns = zone.start_ns;
    *top++ = &zone;
    depth = zone.depth + 1;
    if (zone.label != kNoText) {
      columns[kLabels].put(&zone - last_labelled);
      columns[kLabels].put_signed(raw(zone.label) - last_label);
      last_labelled = &zone;
      last_label = raw(zone.label);
    }
    if (zone.state == ZoneState::kCut) [[unlikely]] {
      columns[kCuts].put(&zone - last_cut);
      last_cut = &zone;
    }
  }
  const auto left_open =
      std::count_if(bottom, top, [](const Zone* zone) { return zone->state == ZoneState::kOpen; });
  put_ends(top - bottom - left_open);

  columns[kShape].commit(shape);
  columns[kStartGaps].commit(start_gaps);
  columns[kLeafTimes].commit(leaf_times);
  columns[kParentGaps].commit(parent_gaps);
  encode_header(block, left_open, columns[kHeader]);
  return pack_columns(columns, kNoisyColumns);
}

void decode_zone_block(ByteSpan blob, std::size_t site_count, ZoneBlock& block) {
  const UnpackedColumns columns(blob);
  ByteReader header = columns[kHeader];
  ByteReader shape = columns[kShape];
  ByteReader start_gaps = columns[kStartGaps];
  ByteReader leaf_times = columns[kLeafTimes];
  ByteReader parent_gaps = columns[kParentGaps];
  Nanos now_ns = decode_header(header, site_count, block);

  // The bottom of the stack stands for the carried zones, so that every zone has a parent.
  thread_local std::vector<Zone*> stack_space;
  stack_space.resize(block.zones.size() + 1);
  Zone outside{};
  Zone** const bottom = stack_space.data();
  Zone** top = bottom;
  *top = &outside;

  const auto advance = [&](ByteReader & gaps) __attribute__((always_inline)) {
    now_ns += static_cast<Nanos>(gaps.get_below(kMaxTime - now_ns + 1));
  };
  const auto end_top = [&]() __attribute__((always_inline)) {
    Zone& zone = **top--;
    zone.duration_ns = now_ns - zone.start_ns;
    zone.self_ns += zone.duration_ns;
    zone.state = ZoneState::kFinished;
    (*top)->self_ns -= zone.duration_ns;
  };
  const auto get_ends = [&](std::size_t count) __attribute__((always_inline)) {
    if (count == 0) return;
    expect_intact(top != bottom, "a zone ends before it begins");
    advance(leaf_times);
    end_top();
    for (; count > 1 && top != bottom; --count) {
      advance(parent_gaps);
      end_top();
    }
  };

  std::size_t depth = block.carried.size();
  for (Zone& zone : block.zones) {
    const std::uint64_t step = shape.get_below(site_count * 4);
    std::size_t ends = step % 4;
    if (ends == kManyEnds) ends += shape.get_below(kMaxZoneDepth);
    expect_intact(depth - ends < kMaxZoneDepth, "a zone's depth is out of range");
    get_ends(ends);
    depth -= ends;
    advance(start_gaps);
    zone = {.start_ns = now_ns,
            .site = static_cast<SiteId>(step / 4),
            .depth = static_cast<std::uint32_t>(depth++),
            .state = ZoneState::kOpen};
    *++top = &zone;
  }
  const std::size_t stacked = top - bottom;
  get_ends(stacked - header.get_below(stacked + 1));
  *bottom = nullptr;
  decode_labels_and_cuts(columns, block.zones);
}

}  // namespace tickline::store
