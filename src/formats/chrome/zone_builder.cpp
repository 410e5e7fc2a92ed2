#include "formats/chrome/zone_builder.hpp"

#include "formats/chrome/limits.hpp"

namespace tickline::formats::chrome {
namespace {

// Keeps quiet tracks level with busy ones, and bounds the steps that wait in all tracks together.
constexpr std::size_t kZonesBetweenSweeps = 32768;

}  // namespace

bool ZoneBuilder::make_room(Nanos time_ns) {
  if (++calls_since_sweep_ == kZonesBetweenSweeps) sweep(time_ns);
  return open_at_sweep_ < kMaxOpenZones;
}

std::optional<LinkEnd> ZoneBuilder::add(const Thread& thread, const Event& zone, SiteId site,
                                        TextId label, std::span<const Attribute> args) {
  Stacks& stacks = stacks_of(thread);
  if (!stacks.needs_sweep) threads_to_sweep_.push_back(thread.index);
  stacks.needs_sweep = true;

  ZoneStack* track = choose_track(thread, stacks, zone);
  if (track == nullptr) return std::nullopt;
  if (!stacks.tracks.front().fits(zone)) problems_.note(Problem::kOverlap, zone.position);
  track->begin(zone, site, label, args, ++zone_count_);
  if (!stacks.first_begin || stacks.first_begin->time_ns != zone.time_ns) {
    stacks.first_begin = track->innermost_at(zone.time_ns);
  }
  return track->innermost_at(zone.time_ns);
}

std::optional<LinkEnd> ZoneBuilder::enclosing(const Thread& thread, const Event& flow) {
  Stacks& stacks = stacks_of(thread);
  const ZoneStack* latest = &stacks.tracks.front();
  for (ZoneStack& track : std::span(stacks.tracks).first(stacks.busy_count)) {
    track.advance_to(flow.time_ns);
    if (flow.flags.keeps_place) track.make_way_for(flow);
    if (track.innermost_serial() > latest->innermost_serial()) latest = &track;
  }
  if (latest->depth() == 0) return std::nullopt;
  return latest->innermost_at(flow.time_ns);
}

std::optional<LinkEnd> ZoneBuilder::beginning(const Thread& thread, Nanos time_ns) {
  const std::optional<LinkEnd>& begin = stacks_of(thread).first_begin;
  return begin && begin->time_ns == time_ns ? begin : std::nullopt;
}

void ZoneBuilder::finish(Nanos last_time_ns) {
  for (Stacks& stacks : threads_) {
    for (ZoneStack& track : stacks.tracks) track.close(last_time_ns);
  }
}

ZoneBuilder::Stacks& ZoneBuilder::stacks_of(const Thread& thread) {
  if (thread.index >= threads_.size()) threads_.resize(thread.index + 1);
  Stacks& stacks = threads_[thread.index];
  if (stacks.tracks.empty()) stacks.tracks.emplace_back(sink_, thread.track);
  return stacks;
}

ZoneStack* ZoneBuilder::choose_track(const Thread& thread, Stacks& stacks, const Event& zone) {
  ZoneStack* best = nullptr;
  std::size_t needed_count = 0;
  for (std::size_t index = 0; index < stacks.busy_count; ++index) {
    ZoneStack& track = stacks.tracks[index];
    track.make_way_for(zone);
    const bool is_better = track.fits(zone) &&
                           (best == nullptr || track.innermost_serial() > best->innermost_serial());
    if (is_better) best = &track;
    if (is_better || track.depth() > 0) needed_count = index + 1;
  }
  stacks.busy_count = needed_count;
  if (best != nullptr) return best;

  if (stacks.busy_count == stacks.tracks.size()) {
    if (stacks.tracks.size() > kMaxOverflowTracksPerThread ||
        overflow_track_count_ == kMaxOverflowTracks) {
      return nullptr;
    }
    ++overflow_track_count_;
    stacks.tracks.emplace_back(sink_, sink_.add_track({.process = thread.definition.process,
                                                       .kind = TrackKind::kOverflow,
                                                       .tid = thread.definition.tid,
                                                       .sort_index = thread.definition.sort_index,
                                                       .parent = thread.track}));
  }
  return &stacks.tracks[stacks.busy_count++];
}

void ZoneBuilder::sweep(Nanos time_ns) {
  calls_since_sweep_ = 0;
  open_at_sweep_ = 0;
  std::erase_if(threads_to_sweep_, [&](std::size_t index) {
    Stacks& stacks = threads_[index];
    stacks.needs_sweep = false;
    for (ZoneStack& track : stacks.tracks) {
      track.advance_to(time_ns);
      track.flush();
      open_at_sweep_ += track.depth();
      stacks.needs_sweep |= track.depth() > 0;
    }
    return !stacks.needs_sweep;
  });
}

}  // namespace tickline::formats::chrome
