#include "formats/capture/zones.hpp"

namespace tickline::formats::capture {
namespace {

using store::expect_intact;
using store::ZoneState;

constexpr std::size_t kEventsPerBatch = 1024;

}  // namespace

void ZoneCopier::copy_track(TrackId track, const std::function<void(std::int64_t)>& on_block) {
  const TrackId in_sink = ids_.tracks(track);
  std::optional<AttributeCursor> attributes;
  stack_.clear();
  for (const store::BlockRef& ref : reader_.blocks(store::BlockKind::kZones, raw(track), {})) {
    if (!attributes) attributes.emplace(reader_, track, store::AttributeOwner::kZone);
    load(ref);
    std::int64_t index = block_.first_index;
    for (const store::Zone& zone : block_.zones) {
      expect_intact(zone.depth <= stack_.size(), "zones are missing");
      while (stack_.size() > zone.depth) end_innermost();
      stack_.push_back({saturating_add(zone.start_ns, zone.duration_ns), zone.state});
      events_.push_back(
          ZoneEvent::begin(zone.start_ns, ids_.sites(zone.site), label_in_sink(zone.label)));
      const std::span<const Attribute> own = attributes->take(zone.start_ns, index++);
      if (!own.empty() || events_.size() >= kEventsPerBatch) deliver(in_sink);
      if (!own.empty()) sink_.add_zone_attributes(in_sink, own);
    }
    on_block(std::ssize(block_.zones));
  }
  while (!stack_.empty() && stack_.back().state != ZoneState::kOpen) end_innermost();
  deliver(in_sink);
  if (stack_.empty()) sink_.close_track(in_sink, 0);
}

// Unlike FetchedZoneBlock, it leaves the times on their own clock.
void ZoneCopier::load(const store::BlockRef& ref) {
  store::decode_zone_block(reader_.read_block(ref), ids_.sites.size(), block_);
  store::Rows end = reader_.database().query(
      "SELECT position, duration_ns, finished FROM zone_ends WHERE block_id = ?", ref.id);
  while (end.next()) {
    expect_intact(end.get<std::size_t>(0) < block_.zones.size() && end.integer(1) >= 0,
                  "a zone's end is wrong");
    store::Zone& zone = block_.zones[end.integer(0)];
    zone.duration_ns = end.integer(1);
    zone.state = end.get<bool>(2) ? ZoneState::kFinished : ZoneState::kCut;
  }
}

void ZoneCopier::end_innermost() {
  const OpenZone zone = stack_.back();
  stack_.pop_back();
  expect_intact(zone.state != ZoneState::kOpen, "a zone's end is missing");
  events_.push_back(zone.state == ZoneState::kFinished ? ZoneEvent::end(zone.end_ns)
                                                       : ZoneEvent::cut(zone.end_ns));
}

TextId ZoneCopier::label_in_sink(TextId stored) {
  if (stored == kNoText) return kNoText;
  Label& known = recent_labels_[raw(stored) % recent_labels_.size()];
  if (known.stored != stored) known = {stored, sink_.add_text(reader_.text(stored))};
  return known.in_sink;
}

void ZoneCopier::deliver(TrackId track) {
  sink_.add_zone_events(track, events_);
  events_.clear();
}

}  // namespace tickline::formats::capture
