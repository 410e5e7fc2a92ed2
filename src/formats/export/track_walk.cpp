#include "formats/export/track_walk.hpp"

#include <set>

#include "formats/capture/attribute_cursor.hpp"
#include "store/read/events.hpp"
#include "store/read/zones.hpp"

namespace tickline::formats {
namespace {

using store::AttributeOwner;

// Of a repeated key, the last value stands.
class LatestAttributes {
 public:
  LatestAttributes(store::Reader& reader, TrackId track, AttributeOwner owner, TimeRange range)
      : cursor_(reader, track, owner, range) {}

  std::span<const Attribute> take(Nanos capture_ns, std::int64_t index) {
    const std::span<const Attribute> all = cursor_.take_at(capture_ns, index);
    if (all.size() < 2) return all;
    std::set<std::string_view> keys;
    kept_.clear();
    for (auto attribute = all.rbegin(); attribute != all.rend(); ++attribute) {
      if (keys.insert(attribute->key).second) kept_.push_back(*attribute);
    }
    std::reverse(kept_.begin(), kept_.end());
    return kept_;
  }

 private:
  capture::AttributeCursor cursor_;
  std::vector<Attribute> kept_;
};

}  // namespace

void walk_zones(store::Reader& reader, TrackId track, TimeRange range,
                const std::function<void(const WalkedZone&)>& visit) {
  const store::Catalog& catalog = reader.catalog();
  const ClockId clock = catalog.clock_of(track);
  const std::vector<store::BlockRef> blocks =
      reader.blocks(store::BlockKind::kZones, raw(track), reader.to_clock_range(clock, range));
  if (blocks.empty()) return;
  const bool drifts = catalog.clocks[raw(clock)].drift != 0;
  const Nanos shift_ns = reader.to_capture_time(clock, 0);
  LatestAttributes attributes(reader, track, AttributeOwner::kZone, range);
  store::ZoneBlock block;
  store::ZoneBlock unmapped;
  for (const store::BlockRef& ref : blocks) {
    store::FetchedZoneBlock(reader, ref).decode(block);
    // A drifting clock's own times cannot be had exactly from the capture's.
    if (drifts) store::decode_zone_block(reader.read_block(ref), catalog.sites.size(), unmapped);
    for (std::size_t at = 0; at < block.zones.size(); ++at) {
      if (!range.contains(block.zones[at].start_ns)) continue;
      WalkedZone zone{block.zones[at]};
      zone.clock_start_ns =
          drifts ? unmapped.zones[at].start_ns : saturating_subtract(zone.start_ns, shift_ns);
      zone.index = saturating_add(block.first_index, static_cast<std::int64_t>(at));
      zone.is_last_word =
          zone.state == store::ZoneState::kOpen ||
          (zone.state == store::ZoneState::kCut &&
           saturating_add(zone.clock_start_ns, zone.duration_ns) >= blocks.back().last_ns);
      zone.attributes = attributes.take(zone.start_ns, zone.index);
      visit(zone);
    }
  }
}

void walk_spans(store::Reader& reader, TrackId track, TimeRange range,
                const std::function<void(const Span&, std::span<const Attribute>)>& visit) {
  namespace column = store::span_column;
  const store::Catalog& catalog = reader.catalog();
  store::RowsInOrder rows(reader, store::BlockKind::kSpans, {{raw(track), catalog.clock_of(track)}},
                          range);
  if (!rows.next()) return;
  LatestAttributes attributes(reader, track, AttributeOwner::kSpan, range);
  do {
    const store::Row& row = rows.row();
    const Nanos start_ns = rows.time_ns();
    if (!range.contains(start_ns)) continue;
    store::expect_intact(row[column::kDuration] >= 0, "a span ends before it starts");
    visit({track, store::checked_id<SiteId>(row[column::kSite], catalog.sites), start_ns,
           saturating_add(start_ns, row[column::kDuration]), row[column::kFinished] != 0},
          attributes.take(start_ns, row[column::kIndex]));
  } while (rows.next());
}

void walk_messages(store::Reader& reader, TrackId track, TimeRange range,
                   const std::function<void(const Message&, std::span<const Attribute>)>& visit) {
  std::optional<LatestAttributes> attributes;
  store::for_each_message(reader, track, range, [&](const Message& message, std::int64_t id) {
    if (!attributes) attributes.emplace(reader, track, AttributeOwner::kMessage, range);
    visit(message, attributes->take(message.time_ns, id));
  });
}

}  // namespace tickline::formats
