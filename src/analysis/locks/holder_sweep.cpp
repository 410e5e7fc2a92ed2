#include "analysis/locks/holder_sweep.hpp"

namespace tickline::analysis {
namespace {

auto key_of(const LockEvent& hold) {
  return std::tuple(hold.start_ns, hold.track, hold.row);
}

std::size_t lists_of(const LockEvent& hold) {
  return hold.is_shared ? 1 : 2;
}

}  // namespace

void HolderSweep::add(const LockEvent& event) {
  end_before(event.start_ns);
  const auto instance = instances_.try_emplace({event.lock, event.address}).first;
  Instance& lock = instance->second;
  Ending ending{event, instance};
  ++lock.events;
  if (event.is_wait()) {
    ++waits_;
    lock.wait_starts_ns.insert(event.start_ns);
    if (const auto& hold = lock.holds[event.is_shared ? 1 : 0].lasts_longest)
      consider_holder(event, *hold, ending.holder);
  } else if (event.action == LockAction::kNotify) {
    std::optional<LockEvent>& last = lock.last_notification;
    if (!last || last->start_ns < event.start_ns || event.track < last->track) last = event;
  } else {
    for (std::size_t list = 0; list < lists_of(event); ++list) {
      Holds& holds = lock.holds[list];
      holds.current.emplace(key_of(event), event);
      std::optional<LockEvent>& longest = holds.lasts_longest;
      if (!longest || event.end_ns > longest->end_ns ||
          (event.end_ns == longest->end_ns && key_of(event) < key_of(*longest)))
        longest = event;
    }
  }
  endings_.push(ending);
}

void HolderSweep::end_before(Nanos time_ns) {
  while (!endings_.empty() && (endings_.top().event.end_ns < time_ns || time_ns == INT64_MAX)) {
    Ending ending = endings_.top();
    endings_.pop();
    if (ending.event.is_wait()) end_wait(ending);
    if (ending.event.action == LockAction::kHold) end_hold(ending);
    if (--ending.instance->second.events == 0) instances_.erase(ending.instance);
  }
}

void HolderSweep::end_wait(Ending& ending) {
  const LockEvent& wait = ending.event;
  Instance& lock = ending.instance->second;
  const Holds& holds = lock.holds[wait.is_shared ? 1 : 0];
  if (!holds.current.empty()) consider_holder(wait, holds.current.begin()->second, ending.holder);
  const auto between = holds.ended.lower_bound({wait.start_ns, TrackId{}, 0});
  if (between != holds.ended.end()) consider_holder(wait, between->second, ending.holder);
  if (lock.last_notification) consider_holder(wait, *lock.last_notification, ending.holder);
  lock.wait_starts_ns.erase(lock.wait_starts_ns.find(wait.start_ns));
  --waits_;
  found_(wait, ending.holder);
}

void HolderSweep::end_hold(const Ending& ending) {
  Instance& lock = ending.instance->second;
  for (std::size_t list = 0; list < lists_of(ending.event); ++list) {
    Holds& holds = lock.holds[list];
    holds.current.erase(holds.current.find(key_of(ending.event)));
    if (!lock.wait_starts_ns.empty()) holds.note_ended(ending.event, *lock.wait_starts_ns.begin());
  }
}

void HolderSweep::Holds::note_ended(const LockEvent& hold, Nanos first_wait_ns) {
  auto later = ended.lower_bound(key_of(hold));
  if (later != ended.end() && length_ns(later->second) > length_ns(hold)) return;
  while (later != ended.begin() && length_ns(std::prev(later)->second) < length_ns(hold))
    ended.erase(std::prev(later));
  ended.emplace_hint(later, key_of(hold), hold);
  ended.erase(ended.begin(), ended.lower_bound({first_wait_ns, TrackId{}, 0}));
}

}  // namespace tickline::analysis
