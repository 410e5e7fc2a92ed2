#include "analysis/why/holders.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kLongestChain = 4;

struct Tenure {
  Nanos total_ns = 0;
  Place longest;

  void add(const Place& stretch) {
    total_ns = saturating_add(total_ns, stretch.duration_ns);
    if (stretch.duration_ns >= longest.duration_ns) longest = stretch;
  }
};
using Tenures = std::map<TrackId, Tenure>;

std::optional<LockEvent> wait_at(Evidence& evidence, LockId lock, const Place& stretch) {
  for (const LockEvent& event :
       evidence.events.lock_events(stretch.track, {stretch.start_ns, stretch.end_ns()})) {
    if (event.is_wait() && event.lock == lock && event.end_ns > stretch.start_ns) return event;
  }
  return std::nullopt;
}

void add_holds(Evidence& evidence, const LockEvent& wait, const Place& stretch,
               const std::vector<TrackId>& threads, Tenures& tenures) {
  for (const TrackId thread : threads) {
    Nanos counted_to_ns = stretch.start_ns;  // The holds of a recursive lock overlap.
    for (const LockEvent& hold :
         evidence.events.lock_events(thread, {stretch.start_ns, stretch.end_ns()})) {
      if (hold.action != LockAction::kHold || hold.address != wait.address) continue;
      const Nanos from_ns = std::max(hold.start_ns, counted_to_ns);
      const Nanos to_ns = std::min(hold.end_ns, stretch.end_ns());
      if (to_ns <= from_ns) continue;
      tenures[thread].add({thread, from_ns, to_ns - from_ns});
      counted_to_ns = to_ns;
    }
  }
}

// The last notification before the wake-up answers for the wait.
void add_notifier(Evidence& evidence, const LockEvent& wait, const Place& stretch,
                  const std::vector<TrackId>& threads, Tenures& tenures) {
  if (wait.action != LockAction::kWait || !wait.finished) return;
  const TimeRange range{stretch.start_ns, saturating_add(wait.end_ns, 1)};
  std::optional<LockEvent> last;
  for (const TrackId thread : threads) {
    for (const LockEvent& event : evidence.events.lock_events(thread, range)) {
      if (event.action != LockAction::kNotify || event.address != wait.address) continue;
      if (!last || event.start_ns > last->start_ns) last = event;
    }
  }
  if (!last) return;
  const Nanos length_ns = std::min(last->start_ns, stretch.end_ns()) - stretch.start_ns;
  tenures[last->track].add({last->track, stretch.start_ns, std::max<Nanos>(length_ns, 0)});
}

std::optional<Tenure> longest_tenure(Evidence& evidence, LockId lock,
                                     const std::vector<Place>& waits) {
  const std::vector<TrackId> threads = evidence.neighbours(waits.front().track, TrackKind::kThread);
  Tenures tenures;
  for (const Place& stretch : waits) {
    const std::optional<LockEvent> wait = wait_at(evidence, lock, stretch);
    if (!wait) continue;
    const auto add = evidence.catalog[lock].is_condition ? add_notifier : add_holds;
    add(evidence, *wait, stretch, threads, tenures);
  }
  std::optional<Tenure> longest;
  for (const auto& [thread, tenure] : tenures) {
    if (!longest || tenure.total_ns > longest->total_ns) longest = tenure;
  }
  return longest;
}

// The deepest zone that fills most of the window, or else the one that fills the most.
std::optional<Place> main_zone(const FrameProfile& profile, Nanos window_ns) {
  const auto rank = [&](NodeId path, const FrameProfile::Calls& calls) {
    const bool fills_most = calls.overlap_ns > window_ns / 2;
    return std::tuple(fills_most, fills_most ? 0 : calls.overlap_ns, *calls.longest.depth, path);
  };
  const auto best = std::max_element(profile.zones.begin(), profile.zones.end(),
                                     [&](const auto& a, const auto& b) {
                                       return rank(a.first, a.second) < rank(b.first, b.second);
                                     });
  if (best == profile.zones.end() || best->second.overlap_ns <= window_ns / 10) return std::nullopt;
  return best->second.longest;
}

CauseKind main_state(const FrameProfile& profile, Nanos window_ns) {
  for (const CauseKind kind :
       {CauseKind::kLock, CauseKind::kPause, CauseKind::kPreempted, CauseKind::kSleep}) {
    if (profile.total_ns(kind) > window_ns / 2) return kind;
  }
  return CauseKind::kZone;
}

}  // namespace

std::vector<Holder> find_holders(Evidence& evidence, LockId lock, std::vector<Place> waits) {
  std::vector<Holder> chain;
  std::vector<TrackId> waiters;
  while (chain.size() < kLongestChain) {
    waiters.push_back(waits.front().track);
    const std::optional<Tenure> tenure = longest_tenure(evidence, lock, waits);
    if (!tenure) break;
    const Place& held = tenure->longest;
    const FrameProfile profile = FrameProfile::of(evidence, held);
    const std::optional<Place> zone = main_zone(profile, held.duration_ns);
    chain.push_back({lock, tenure->total_ns, zone ? evidence.call_path_at(*zone) : CallPath(),
                     main_state(profile, held.duration_ns), zone.value_or(held)});
    const bool is_deadlock = std::find(waiters.begin(), waiters.end(), held.track) != waiters.end();
    if (chain.back().state != CauseKind::kLock || is_deadlock) break;

    Nanos longest_ns = 0;
    for (const auto& [use, stretches] : profile.others) {
      if (use.kind != CauseKind::kLock || stretches.total_ns <= longest_ns) continue;
      longest_ns = stretches.total_ns;
      lock = LockId{use.id};
      waits = stretches.longest;
    }
  }
  return chain;
}

}  // namespace tickline::analysis
