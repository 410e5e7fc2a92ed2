#include "record/kernel/state_history.hpp"

#include <algorithm>

namespace tickline::record {

void StateHistory::add(Change change, Sink& sink) {
  if (!changes_.empty()) {
    Change& last = changes_.back();
    if (!last.state && !change.state) return;
    change.time_ns = std::max(change.time_ns, last.time_ns);
    // A thread leaves the core that it entered, and only then enters one. Else records are missing.
    const bool was_running = last.state == ThreadState::kRunning;
    const bool runs = change.state == ThreadState::kRunning;
    if (change.state && (was_running == runs || (was_running && change.core != last.core)))
      last.state.reset();
  }
  changes_.push_back(change);
  if (changes_.size() >= kMaxChanges) flush(changes_[kMaxChanges / 2].time_ns, sink);
}

bool StateHistory::may_have_run_at(Nanos time_ns) const {
  const auto next = std::partition_point(changes_.begin(), changes_.end(),
                                         [&](const Change& at) { return at.time_ns <= time_ns; });
  if (next == changes_.begin()) return changes_.empty() || !next->state || time_ns < done_ns_;
  return std::prev(next)->state.value_or(ThreadState::kRunning) == ThreadState::kRunning;
}

void StateHistory::attach(TrackId track, Nanos from_ns) {
  track_ = track;
  done_ns_ = std::max(done_ns_, from_ns);
}

void StateHistory::flush(Nanos until_ns, Sink& sink) {
  auto change = changes_.begin();
  for (; change != changes_.end(); ++change) {
    const bool goes_on = change + 1 == changes_.end() || change[1].time_ns > until_ns;
    const Nanos start_ns = std::max(change->time_ns, done_ns_);
    const Nanos end_ns = goes_on ? until_ns : change[1].time_ns;
    if (track_ && change->state && start_ns < end_ns)
      sink.add_thread_slice({*track_, *change->state, start_ns, end_ns, change->core});
    if (goes_on) break;
  }
  changes_.erase(changes_.begin(), change);
  done_ns_ = std::max(done_ns_, until_ns);
}

}  // namespace tickline::record
