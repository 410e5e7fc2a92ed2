#include "analysis/locks/holder.hpp"

#include <numeric>

#include "analysis/timeline/timeline.hpp"
#include "store/read/activity.hpp"

namespace tickline::analysis {
namespace {

// A zone that covers half of an interval holds its middle.
std::vector<SiteId> zones_covering(store::Reader& reader, TrackId track, Nanos from_ns,
                                   Nanos to_ns) {
  const Nanos middle_ns = std::midpoint(from_ns, to_ns);
  const Nanos half_ns = saturating_subtract(middle_ns, from_ns);
  std::vector<SiteId> path;
  for (const store::Mark& mark :
       view_lane(reader, {store::LaneKind::kZones, raw(track)}, {middle_ns, middle_ns}, 0).marks) {
    // A thread that hangs is last seen where its zones are cut.
    const bool is_unfinished = (mark.flags & store::mark_flag::kUnfinished) != 0;
    const bool holds_the_middle =
        mark.start_ns <= middle_ns &&
        (mark.end_ns > middle_ns || (is_unfinished && mark.end_ns == middle_ns));
    const Nanos covered_ns =
        saturating_subtract(std::min(mark.end_ns, to_ns), std::max(mark.start_ns, from_ns));
    if (mark.row == path.size() && holds_the_middle && covered_ns >= half_ns)
      path.push_back(store::checked_id<SiteId>(mark.key, reader.catalog().sites));
  }
  return path;
}

bool can_answer_for(const LockEvent& wait, const LockEvent& candidate) {
  if (candidate.action == LockAction::kNotify) {
    return wait.finished && wait.action == LockAction::kWait &&
           candidate.start_ns >= wait.start_ns && candidate.start_ns <= wait.end_ns;
  }
  return candidate.action == LockAction::kHold && !(wait.is_shared && candidate.is_shared) &&
         overlap_ns(wait, candidate) > 0;
}

}  // namespace

Nanos overlap_ns(const LockEvent& a, const LockEvent& b) {
  return std::max<Nanos>(
      saturating_subtract(std::min(a.end_ns, b.end_ns), std::max(a.start_ns, b.start_ns)), 0);
}

void consider_holder(const LockEvent& wait, const LockEvent& candidate,
                     std::optional<LockEvent>& best) {
  const auto claim = [&](const LockEvent& event) {
    const bool is_hold = event.action == LockAction::kHold;
    return std::tuple(overlap_ns(wait, event),
                      is_hold ? saturating_subtract(0, event.start_ns) : event.start_ns,
                      ~raw(event.track), ~event.row);
  };
  if (can_answer_for(wait, candidate) && (!best || claim(candidate) > claim(*best)))
    best = candidate;
}

std::optional<LockEvent> find_holder(store::Reader& reader, const LockEvent& wait) {
  const store::Catalog& catalog = reader.catalog();
  std::optional<LockEvent> best;
  for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id) {
    if (catalog.tracks[id].process != catalog[wait.track].process) continue;
    store::for_each_lock_event(reader, TrackId{id}, {wait.start_ns, saturating_add(wait.end_ns, 1)},
                               [&](const LockEvent& event) {
                                 if (event.lock == wait.lock && event.address == wait.address)
                                   consider_holder(wait, event, best);
                               });
  }
  return best;
}

std::vector<SiteId> holder_zones(store::Reader& reader, const LockEvent& wait,
                                 const LockEvent& holder) {
  return zones_covering(reader, holder.track, std::max(wait.start_ns, holder.start_ns),
                        std::min(wait.end_ns, holder.end_ns));
}

std::vector<SiteId> zones_around(store::Reader& reader, const LockEvent& event) {
  return zones_covering(reader, event.track, event.start_ns, event.start_ns);
}

}  // namespace tickline::analysis
