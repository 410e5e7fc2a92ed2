#include "analysis/flight/moment.hpp"

#include "analysis/why/event_cache.hpp"

namespace tickline::analysis {
namespace {

// The news of an end may come this long after the process cut off its zones.
constexpr Nanos kEndingLagNs = 1'000'000'000;

}  // namespace

std::vector<ThreadMoment> threads_at(store::Reader& reader, const Trigger& trigger) {
  const store::Catalog& catalog = reader.catalog();
  const Nanos time_ns = trigger.time_ns;
  const TimeRange range{
      saturating_subtract(time_ns, trigger.kind == TriggerKind::kCrash ? kEndingLagNs : 1),
      saturating_add(time_ns, 1)};
  const auto is_open = [&](Nanos end_ns, bool finished) {
    return finished ? end_ns > time_ns : end_ns >= range.from_ns;
  };
  EventCache events(reader);
  std::vector<ThreadMoment> threads;
  for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id) {
    if (catalog.tracks[id].kind != TrackKind::kThread) continue;
    ThreadMoment thread{TrackId{id}};
    events.for_each_zone(thread.track, range, [&](const store::Zone& zone, std::int64_t) {
      thread.zones.resize(std::min<std::size_t>(thread.zones.size(), zone.depth));
      if (is_open(saturating_add(zone.start_ns, zone.duration_ns),
                  zone.state == store::ZoneState::kFinished))
        thread.zones.push_back({zone.site, std::string(reader.text(zone.label))});
    });
    for (const LockEvent& event : events.lock_events(thread.track, range)) {
      if (!is_open(event.end_ns, event.finished)) continue;
      if (event.is_wait()) thread.waits_for = event.lock;
      if (event.action == LockAction::kHold) thread.holds.push_back(event.lock);
    }
    if (thread.zones.empty() && !thread.waits_for && thread.holds.empty()) continue;
    threads.insert(thread.track == trigger.track ? threads.begin() : threads.end(),
                   std::move(thread));
  }
  return threads;
}

}  // namespace tickline::analysis
