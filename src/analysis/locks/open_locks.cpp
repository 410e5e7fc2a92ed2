#include "analysis/locks/open_locks.hpp"

#include <algorithm>
#include <set>

#include "store/read/events.hpp"

namespace tickline::analysis {
namespace {

// A lock as its exclusive or its shared waiters see it.
using Obstacle = std::tuple<LockId, std::uint64_t, bool>;

Obstacle obstacle_of(const LockEvent& wait) {
  return {wait.lock, wait.address, wait.is_shared};
}

std::vector<Obstacle> obstacles_from(const LockEvent& event) {
  if (event.action != LockAction::kHold) return {};
  if (event.is_shared) return {{event.lock, event.address, false}};
  return {{event.lock, event.address, false}, {event.lock, event.address, true}};
}

// Starts from all that wait for good, and lets go of each whose way no other of them blocks.
std::set<TrackId> deadlocked_threads(const std::vector<OpenLockEvent>& open) {
  std::map<Obstacle, std::vector<TrackId>> waiters;
  std::set<TrackId> stuck;
  for (const OpenLockEvent& one : open) {
    if (one.event.is_wait() && !one.event.finished && stuck.insert(one.event.track).second)
      waiters[obstacle_of(one.event)].push_back(one.event.track);
  }
  std::map<Obstacle, std::int64_t> stuck_holds;
  std::map<TrackId, std::vector<Obstacle>> held;
  for (const OpenLockEvent& one : open) {
    if (one.event.finished || !stuck.contains(one.event.track)) continue;
    for (const Obstacle& obstacle : obstacles_from(one.event)) {
      ++stuck_holds[obstacle];
      held[one.event.track].push_back(obstacle);
    }
  }
  std::vector<Obstacle> cleared;
  for (const auto& [obstacle, tracks] : waiters) {
    if (!stuck_holds.contains(obstacle)) cleared.push_back(obstacle);
  }
  for (std::size_t next = 0; next < cleared.size(); ++next) {
    for (const TrackId track : waiters[cleared[next]]) {
      stuck.erase(track);
      for (const Obstacle& obstacle : held[track]) {
        if (--stuck_holds[obstacle] == 0) cleared.push_back(obstacle);
      }
    }
  }
  return stuck;
}

void add_holders(std::vector<OpenLockEvent>& open) {
  const std::set<TrackId> stuck = deadlocked_threads(open);
  // The first hold, or the first of a thread that is stuck itself.
  std::map<Obstacle, LockEvent> holders;
  for (const OpenLockEvent& one : open) {
    for (const Obstacle& obstacle : obstacles_from(one.event)) {
      LockEvent& holder = holders.try_emplace(obstacle, one.event).first->second;
      if (!stuck.contains(holder.track) && stuck.contains(one.event.track)) holder = one.event;
    }
  }
  for (OpenLockEvent& one : open) {
    if (!one.event.is_wait()) continue;
    one.is_deadlocked = !one.event.finished && stuck.contains(one.event.track);
    if (const auto found = holders.find(obstacle_of(one.event)); found != holders.end())
      one.holder = found->second;
  }
}

}  // namespace

void OpenLocks::add(const LockEvent& event) {
  if (event.start_ns >= time_ns_) return;
  Thread& thread = threads_[event.track];
  // The thread went on after these were last seen.
  if (thread.first_end_ns < event.start_ns) {
    std::erase_if(thread.events, [&](const LockEvent& old) { return old.end_ns < event.start_ns; });
    thread.first_end_ns = INT64_MAX;
    for (const LockEvent& kept : thread.events)
      thread.first_end_ns = std::min(thread.first_end_ns, kept.end_ns);
  }
  if (event.finished && event.end_ns < time_ns_) return;
  thread.events.push_back(event);
  thread.first_end_ns = std::min(thread.first_end_ns, event.end_ns);
}

std::vector<OpenLockEvent> OpenLocks::take(store::Reader& reader) {
  store::for_each_gap(reader, {}, [&](const Gap& gap) {
    const auto thread = gap.track ? threads_.find(*gap.track) : threads_.end();
    if (thread == threads_.end()) return;
    std::erase_if(thread->second.events, [&](const LockEvent& event) {
      return event.end_ns < time_ns_ && gap.start_ns <= event.end_ns && event.end_ns <= gap.end_ns;
    });
  });
  std::vector<OpenLockEvent> open;
  for (const auto& [track, thread] : threads_) {
    for (const LockEvent& event : thread.events) open.push_back({event});
  }
  threads_.clear();
  std::sort(open.begin(), open.end(), [](const OpenLockEvent& a, const OpenLockEvent& b) {
    return std::tie(a.event.start_ns, a.event.track, a.event.row) <
           std::tie(b.event.start_ns, b.event.track, b.event.row);
  });
  add_holders(open);
  return open;
}

}  // namespace tickline::analysis
