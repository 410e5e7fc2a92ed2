#include "analysis/search/places.hpp"

namespace tickline::analysis {

using store::BlockKind;
using store::Row;

HitPlace zone_place(TrackId track, const store::ZoneBlock& block, const store::Zone& zone) {
  return {.time_ns = zone.start_ns,
          .track = track,
          .kind = HitPlace::Kind::kZone,
          .index = block.first_index + (&zone - block.zones.data()),
          .row = zone.depth,
          .duration_ns = zone.duration_ns,
          .finished = zone.state == store::ZoneState::kFinished};
}

HitPlace span_place(const store::Reader& reader, TrackId track, const Row& span) {
  namespace column = store::span_column;
  store::expect_intact(span[column::kDuration] >= 0, "a span ends before it starts");
  return {.time_ns = reader.to_capture_time(reader.catalog().clock_of(track), span[column::kStart]),
          .track = track,
          .kind = HitPlace::Kind::kSpan,
          .index = span[column::kIndex],
          .row = static_cast<std::uint32_t>(span[column::kLane]),
          .duration_ns = span[column::kDuration],
          .finished = span[column::kFinished] != 0};
}

HitPlace OwnerFinder::owner_of(TrackId track, const Row& attribute) {
  namespace column = store::attribute_column;
  const Nanos clock_ns = attribute[column::kTime];
  const std::int64_t index = attribute[column::kOwnerIndex];
  const std::int64_t kind = attribute[column::kOwnerKind];
  if (kind == raw(store::AttributeOwner::kZone)) return find_zone(track, clock_ns, index);
  if (kind == raw(store::AttributeOwner::kSpan)) return find_span(track, clock_ns, index);
  return {reader_.to_capture_time(reader_.catalog().clock_of(track), clock_ns), track,
          HitPlace::Kind::kMessage, index};
}

HitPlace OwnerFinder::find_zone(TrackId track, Nanos clock_ns, std::int64_t index) {
  const auto is_loaded = [&] {
    return zones_track_ == track && index >= zones_.first_index &&
           index - zones_.first_index < std::ssize(zones_.zones);
  };
  if (!is_loaded()) {
    for (const auto& block :
         reader_.blocks(BlockKind::kZones, raw(track), {clock_ns, clock_ns + 1})) {
      store::FetchedZoneBlock(reader_, block).decode(zones_);
      zones_track_ = track;
      if (is_loaded()) break;
    }
  }
  store::expect_intact(is_loaded(), "an attribute's zone is missing");
  return zone_place(track, zones_, zones_.zones[index - zones_.first_index]);
}

HitPlace OwnerFinder::find_span(TrackId track, Nanos clock_ns, std::int64_t index) {
  if (const auto known = spans_.find(index); known != spans_.end()) return known->second;
  for (const auto& block :
       reader_.blocks(BlockKind::kSpans, raw(track), {clock_ns, clock_ns + 1})) {
    spans_.clear();
    for (const Row& span : store::decode_row_block(BlockKind::kSpans, reader_.read_block(block))) {
      spans_[span[store::span_column::kIndex]] = span_place(reader_, track, span);
    }
    if (const auto found = spans_.find(index); found != spans_.end()) return found->second;
  }
  throw store::Damage("an attribute's span is missing");
}

}  // namespace tickline::analysis
