#include "store/write/zone_writer.hpp"

#include <algorithm>
#include <utility>

namespace tickline::store {
namespace {

constexpr std::size_t kFirstCapacity = 16;
constexpr std::size_t kPrefetchBytes = 1024;
// With more open zones than this on all tracks together, only the shallow tracks go any deeper.
constexpr std::size_t kMaxCrossingZones = 1 << 20;
constexpr std::size_t kShallowDepth = 256;

EncodedBlock encode(const ZoneBlock& block) {
  return {encode_zone_block(block), summarise(block)};
}

ZoneState state_after(const ZoneEvent& event, SiteId site) {
  return event.site == ZoneEvent::kEnd && site != kUnknownSite ? ZoneState::kFinished
                                                               : ZoneState::kCut;
}

}  // namespace

void ZoneWriter::add_events(TrackId id, ClockId clock, std::span<const ZoneEvent> events) {
  if (events.empty()) return;
  TrackState& track = tracks_[id];
  track.id = id;
  track.clock = clock;
  track.changed = true;
  const ZoneEvent* const end = events.data() + events.size();
  for (const ZoneEvent* next = events.data(); next != end;) {
    next = add_plain_events(track, next, end);
    if (next != end) add_rare_event(track, *next++);
  }
  ledger_.note_times(clock, std::min(events.front().time_ns, track.last_ns), track.last_ns);
  if (pending_capacity_ > tuning_.pending_zones) stay_within_budget();
}

// The hot loop. It stops at the first event that needs more than the block's memory.
const ZoneEvent* ZoneWriter::add_plain_events(TrackState& track, const ZoneEvent* next,
                                              const ZoneEvent* end) {
  if (track.too_deep > 0) return next;
  ZoneVector& zones = track.block.zones;
  const std::size_t count_before = zones.size();
  const std::size_t depth_before = track.crossing.size() + track.open.size();
  const std::size_t limit = std::min(block_limit(track), zones.capacity());
  zones.resize(count_before + std::min<std::size_t>({limit - std::min(limit, count_before),
                                                     kMaxZoneDepth - depth_before,
                                                     static_cast<std::size_t>(end - next)}));
  Zone* const first = zones.data();
  Zone* const room_end = first + zones.size();
  Zone* free = first + count_before;

  // The stack holds only the open zones that these events can end. Its bottom is their parent, or
  // a stand-in for the crossing zones.
  std::vector<std::uint32_t>& open = track.open;
  const std::size_t kept = open.size() - std::min<std::size_t>(open.size(), end - next);
  stack_space_.resize(std::max(stack_space_.size(), 1 + open.size() - kept + (room_end - free)));
  Zone outside{};
  const std::size_t bottom_depth = track.crossing.size() + kept;
  Zone** const bottom = stack_space_.data();
  Zone** top = bottom;
  *top = kept > 0 ? first + open[kept - 1] : &outside;
  for (std::size_t i = kept; i < open.size(); ++i) *++top = first + open[i];

  const std::size_t site_count = site_count_;
  Nanos now_ns = track.last_ns;
  for (; next != end && next->time_ns >= now_ns; ++next) {
    const ZoneEvent event = *next;
    if (event.time_ns > kMaxTime) break;
    if (event.is_begin()) {
      // One comparison finds both the placeholder site and an undefined one.
      if (raw(event.site) - 1 >= site_count - 1) [[unlikely]] {
        if (event.site != kUnknownSite || free == room_end) break;
        ++placeholders_;
      }
      if (free == room_end) break;
      // Another core last read this memory, so each new line of it would stall the stores.
      __builtin_prefetch(
          reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(free) + kPrefetchBytes),
          1);
      *free = {
          event.time_ns,   0,           0,
          event.site,      event.label, static_cast<std::uint32_t>(bottom_depth + (top - bottom)),
          ZoneState::kOpen};
      *++top = free++;
    } else {
      if (top == bottom) break;
      Zone& zone = **top--;
      const Nanos duration_ns = event.time_ns - zone.start_ns;
      zone.duration_ns = duration_ns;
      zone.self_ns += duration_ns;
      zone.state = state_after(event, zone.site);
      (*top)->self_ns -= duration_ns;
    }
    now_ns = event.time_ns;
  }

  zones.resize(free - first);
  open.resize(kept);
  for (Zone** entry = bottom; entry != top;) open.push_back(*++entry - first);
  *bottom = nullptr;
  if (!track.crossing.empty()) track.crossing.back().children_ns -= outside.self_ns;
  track.last_ns = now_ns;
  begun_ += static_cast<std::int64_t>(zones.size() - count_before);
  return next;
}

void ZoneWriter::add_rare_event(TrackState& track, const ZoneEvent& event) {
  ZoneEvent mended = event;
  if (event.time_ns < track.last_ns) {
    ledger_.warn("time_went_back", "Events that came before their predecessor were moved up to it");
    mended.time_ns = track.last_ns;
  }
  ledger_.note_times(track.clock, mended.time_ns, mended.time_ns);
  track.last_ns = mended.time_ns;

  if (mended.is_begin()) {
    if (raw(mended.site) >= site_count_) throw Error("a zone's site was never defined");
    if (track.crossing.size() + track.open.size() >= kMaxZoneDepth) {
      ledger_.warn("too_deep", "Zones nested more than 262,144 deep were left out");
      ++track.too_deep;
      return;
    }
    if (track.too_deep > 0 ||
        (crossing_count_ > kMaxCrossingZones && track.crossing.size() >= kShallowDepth)) {
      ledger_.warn(
          "too_deep",
          "Deep zones were left out while over a million were open; look for a missing end");
      ++track.too_deep;
      return;
    }
    make_room(track);
  } else if (track.too_deep > 0) {
    --track.too_deep;
    return;
  } else if (track.open.empty()) {
    end_crossing_zone(track, mended);
    return;
  }
  add_plain_events(track, &mended, &mended + 1);
}

void ZoneWriter::end_crossing_zone(TrackState& track, const ZoneEvent& event) {
  if (track.crossing.empty()) {
    ledger_.warn("unmatched_end", "Ends that had no begin were dropped");
    return;
  }
  const CrossingZone ended = track.crossing.back();
  track.crossing.pop_back();
  --crossing_count_;
  const SiteId site = ended.zone.site;
  const Nanos duration_ns = event.time_ns - ended.zone.start_ns;
  const Nanos self_ns = duration_ns - ended.children_ns;
  if (!track.crossing.empty()) track.crossing.back().children_ns += duration_ns;
  const bool finished = state_after(event, site) == ZoneState::kFinished;

  const bool late = finished && !stretches_.add_zone(ended.seat, site, duration_ns, self_ns);
  database_.run("INSERT INTO zone_ends VALUES(?, ?, ?, ?, ?, ?, ?, ?)", ended.block, ended.position,
                site, ended.zone.start_ns, duration_ns, self_ns, finished, late);
  rows_.add(BlockKind::kLongZones, raw(track.id),
            {ended.zone.start_ns, duration_ns, raw(site), std::ssize(track.crossing),
             finished ? 1 : 0, ended.zone.index, raw(ended.zone.label)});
}

std::size_t ZoneWriter::block_limit(const TrackState& track) const {
  const bool quiet = begun_ - track.begun_at_block_start > tuning_.quiet_after_zones;
  // A block repeats the stack at its start, so under a deep stack it must be long to pay for that.
  return std::max(quiet ? tuning_.quiet_block_zones : tuning_.block_zones,
                  track.block.carried.size());
}

void ZoneWriter::make_room(TrackState& track) {
  ZoneVector& zones = track.block.zones;
  std::size_t capacity = std::max(2 * zones.size(), kFirstCapacity);
  if (zones.size() >= block_limit(track)) {
    track.busy = zones.size() >= tuning_.block_zones;
    capacity = zones.size();
    finish_block(track);
  }
  if (zones.empty()) {
    track.block_id = blocks_.new_id();
    track.begun_at_block_start = begun_;
    for (const CrossingZone& crossing : track.crossing)
      track.block.carried.push_back(crossing.zone);
  }
  if (zones.size() < zones.capacity()) return;
  pending_capacity_ -= zones.capacity();
  zones.reserve(capacity);
  pending_capacity_ += zones.capacity();
}

void ZoneWriter::finish_block(TrackState& track) {
  ZoneBlock& block = track.block;
  if (block.zones.empty()) return;
  std::vector<StretchWriter::Seat> seats;
  const StretchId stretch = stretches_.add_block(block, track.id, track.clock, track.busy, seats);
  for (std::size_t i = 0; i < track.open.size(); ++i) {
    const std::uint32_t position = track.open[i];
    const Zone& zone = block.zones[position];
    track.crossing.push_back({{block.first_index + position, zone.start_ns, zone.site, zone.label},
                              -zone.self_ns,
                              track.block_id,
                              position,
                              seats[i]});
  }
  crossing_count_ += track.open.size();
  track.open.clear();

  const BlockEntry entry = entry_of(track, stretch);
  pending_capacity_ -= block.zones.capacity();
  ZoneBlock next{.first_index = block.first_index + std::ssize(block.zones)};
  blocks_.write_final(entry, [full = std::exchange(block, std::move(next))] {
    EncodedBlock encoded = encode(full);
    encoded.terms = terms_of(full);
    return encoded;
  });
}

void ZoneWriter::stay_within_budget() {
  std::vector<TrackState*> largest_first;
  largest_first.reserve(tracks_.size());
  for (auto& [id, track] : tracks_) largest_first.push_back(&track);
  std::sort(largest_first.begin(), largest_first.end(), [](const auto* a, const auto* b) {
    return a->block.zones.size() > b->block.zones.size();
  });
  for (TrackState* track : largest_first) {
    if (pending_capacity_ <= tuning_.pending_zones / 4 * 3) break;
    track->busy = false;
    finish_block(*track);
  }
}

BlockEntry ZoneWriter::entry_of(const TrackState& track, StretchId stretch) {
  const ZoneVector& zones = track.block.zones;
  return {track.block_id,        BlockKind::kZones, raw(track.id), zones.front().start_ns,
          zones.back().start_ns, zones.size(),      stretch};
}

std::optional<ZoneWriter::OpenZone> ZoneWriter::innermost(TrackId id) const {
  const auto found = tracks_.find(id);
  if (found == tracks_.end() || found->second.too_deep > 0) return std::nullopt;
  const TrackState& track = found->second;
  if (!track.open.empty()) {
    const std::uint32_t position = track.open.back();
    return OpenZone{track.block.first_index + position, track.block.zones[position].start_ns};
  }
  if (track.crossing.empty()) return std::nullopt;
  return OpenZone{track.crossing.back().zone.index, track.crossing.back().zone.start_ns};
}

bool ZoneWriter::relabel(TrackId id, TextId label) {
  const auto found = tracks_.find(id);
  if (found == tracks_.end() || found->second.too_deep > 0 || found->second.open.empty())
    return false;
  TrackState& track = found->second;
  track.block.zones[track.open.back()].label = label;
  track.changed = true;
  return true;
}

void ZoneWriter::close_track(TrackId id, Nanos time_ns) {
  const auto found = tracks_.find(id);
  if (found == tracks_.end()) return;
  TrackState& track = found->second;
  track.too_deep = 0;
  const std::vector cuts(track.crossing.size() + track.open.size(),
                         ZoneEvent::cut(std::max(time_ns, track.last_ns)));
  add_events(id, track.clock, cuts);
  finish_block(track);
  write_open_zones(track);
  tracks_.erase(found);
}

// No block or tile says where these end, so the timeline reads them from here.
void ZoneWriter::write_open_zones(const TrackState& track) {
  database_.run("DELETE FROM open_zones WHERE track_id = ?", track.id);
  std::uint32_t depth = 0;
  const auto write_one = [&](const auto& zone) {
    if (depth >= kMaxRows) return;
    database_.run("INSERT INTO open_zones VALUES(?, ?, ?, ?, ?)", track.id, depth++, zone.start_ns,
                  zone.site, zone.label);
  };
  for (const CrossingZone& crossing : track.crossing) write_one(crossing.zone);
  for (const std::uint32_t position : track.open) write_one(track.block.zones[position]);
}

void ZoneWriter::write() {
  for (auto& [id, track] : tracks_) {
    if (!std::exchange(track.changed, false)) continue;
    write_open_zones(track);
    if (track.block.zones.empty()) continue;
    blocks_.write_draft(entry_of(track, kGrowingStretch), encode(track.block));
  }
  write_totals();
}

// Adding them up here, twice a second, is cheaper than a running total for every zone.
void ZoneWriter::write_totals() {
  std::vector<Totals> by_site = stretches_.totals_by_site(site_count_);
  for (const auto& [id, track] : tracks_) {
    for (const Zone& zone : track.block.zones) {
      if (zone.state == ZoneState::kFinished)
        by_site[raw(zone.site)].add(zone.duration_ns, zone.self_ns);
    }
  }
  written_counts_.resize(site_count_);
  std::int64_t finished = 0;
  for (std::size_t site = 0; site < site_count_; ++site) {
    const Totals& totals = by_site[site];
    finished += totals.count;
    if (std::exchange(written_counts_[site], totals.count) == totals.count) continue;
    database_.run("REPLACE INTO site_totals VALUES(?, ?, ?, ?)", site, totals.count,
                  totals.total_ns, totals.self_ns);
  }
  ledger_.info().zones = finished;
  ledger_.info().unfinished_zones = begun_ - placeholders_ - finished;
}

void ZoneWriter::finish() {
  for (auto& [id, track] : tracks_) finish_block(track);
  stretches_.close_all();
}

}  // namespace tickline::store
