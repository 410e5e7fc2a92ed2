#include "record/flight/trigger_watch.hpp"

#include <algorithm>
#include <utility>

#include "record/flight/stretch.hpp"

namespace tickline::record {
namespace {

constexpr std::size_t kKeptChanges = 256;
constexpr std::size_t kKeptGaps = 64;
constexpr std::size_t kTracesInGeneration = 1 << 16;

template <typename Named>
std::string full_name_of(const Named& named) {
  return named.path.empty() ? named.name : "(" + named.path + ")" + named.name;
}

bool is_outcome(StepKind kind) {
  return kind == StepKind::kUpdate || kind == StepKind::kFailure || kind == StepKind::kAbandon;
}

}  // namespace

std::array<std::string, 3> budget_keys(const FrameSet& set) {
  return {full_name_of(set), set.name, ""};
}

std::optional<Nanos> TriggerRules::budget_for(const FrameSet& set) const {
  for (const std::string& key : budget_keys(set)) {
    const auto given = frame_budgets_ns.find(key);
    if (given != frame_budgets_ns.end()) return given->second;
  }
  return std::nullopt;
}

std::set<std::string> TriggerWatch::sets_without_budget() const {
  std::set<std::string> names;
  for (const FrameSetId id : unbudgeted_sets_) {
    const FrameSet& set = catalog_.frame_set(id);
    if (set.budget_ns == 0) names.insert(full_name_of(set));
  }
  return names;
}

std::string TriggerWatch::name_of(SiteId site) {
  return full_name_of(catalog_.site(site));
}

void TriggerWatch::add(const Frame& frame) {
  const FrameSet& set = catalog_.frame_set(frame.set);
  if (set.budget_ns == 0) {
    unbudgeted_sets_.insert(frame.set);
  } else if (frame.duration_ns > set.budget_ns && frame.track) {
    found_.push_back({TriggerKind::kFrame, *frame.track, frame.start_ns + frame.duration_ns,
                      full_name_of(set), frame.duration_ns, set.budget_ns});
  }
}

LoopJudge TriggerWatch::judge_for(LoopId loop, const WatchedProcess& process,
                                  const WatchedLoop& watched) {
  const auto touches_gap = [&process, &watched](Nanos first_ns, Nanos last_ns) {
    return std::ranges::any_of(process.gaps, [&](const Gap& gap) {
      return gap.start_ns <= last_ns && first_ns <= gap.end_ns &&
             gap.track.value_or(watched.track) == watched.track;
    });
  };
  const auto on_underrun = [this, loop](TrackId track, Nanos start_ns, Nanos duration_ns,
                                        Nanos period_ns) {
    found_.push_back({TriggerKind::kUnderrun, track, start_ns + duration_ns,
                      name_of(catalog_.loop(loop).site), duration_ns, period_ns});
  };
  return rules_.judge_loop({touches_gap, on_underrun});
}

void TriggerWatch::add(const LoopEvent& event) {
  const Loop& loop = catalog_.loop(event.loop);
  if (event.step == LoopStep::kUnderrun)
    found_.push_back({TriggerKind::kUnderrun, event.track, event.start_ns, name_of(loop.site)});
  if (event.step != LoopStep::kCycle || !rules_.judge_loop) return;
  WatchedProcess& process = processes_[loop.process];
  WatchedLoop& watched = process.loops[event.loop];
  if (!watched.judge) watched.judge = judge_for(event.loop, process, watched);
  watched.track = event.track;
  watched.judge(event);
}

TriggerWatch::Progress& TriggerWatch::progress_of(TraceId trace, Nanos main_ns, Nanos limit_ns) {
  for (Traces* traces : {&newer_traces_, &older_traces_}) {
    if (const auto known = traces->find(trace); known != traces->end()) return known->second;
  }
  if (newer_traces_.size() == kTracesInGeneration) {
    if (main_ns - std::exchange(newer_since_ns_, main_ns) < limit_ns) {
      sink_.add_warning({"actions_not_watched",
                         "actions came too fast to be followed for as long as --slow-transaction, "
                         "so slow ones may have triggered nothing",
                         1});
    }
    older_traces_ = std::exchange(newer_traces_, {});
  }
  return newer_traces_[trace];
}

// An action lasts until its update. Any other root lasts as long as its own step, and so does a
// call from a client that may not be recorded here.
void TriggerWatch::add(const Step& step) {
  if (!rules_.slow_transaction_ns) return;
  const Nanos limit_ns = *rules_.slow_transaction_ns;
  const bool is_action = step.kind == StepKind::kAction;
  const bool is_slow_root = !is_action && (step.parent == 0 || step.kind == StepKind::kServe) &&
                            step.finished && step.end_ns - step.start_ns > limit_ns;
  if (!is_action && !is_slow_root && !is_outcome(step.kind)) return;
  const Nanos main_ns =
      main_time_of(catalog_.clock_of(catalog_.process_of(step.track)), step.start_ns);
  Progress& progress = progress_of(step.trace, main_ns, limit_ns);
  if (progress.has_triggered) return;
  const auto fire = [&](TrackId track, SiteId site, Nanos end_ns, Nanos duration_ns) {
    progress.has_triggered = true;
    found_.push_back({TriggerKind::kTransaction, track, end_ns, name_of(site), duration_ns,
                      limit_ns, step.trace});
  };
  if (is_slow_root) return fire(step.track, step.site, step.end_ns, step.end_ns - step.start_ns);
  if (is_action) {
    progress = {main_ns, progress.outcome_ns, step.track, step.site};
  } else {
    progress.outcome_ns = std::max(progress.outcome_ns, main_ns);
  }
  const Nanos delay_ns = progress.outcome_ns - progress.action_ns.value_or(kMaxTime);
  if (delay_ns <= limit_ns) return;
  fire(progress.track, progress.site,
       own_time_of(catalog_.clock_of(catalog_.process_of(progress.track)), progress.outcome_ns),
       delay_ns);
}

void TriggerWatch::add(const Gap& gap) {
  std::deque<Gap>& gaps = processes_[gap.process].gaps;
  if (gaps.size() == kKeptGaps) gaps.pop_front();
  gaps.push_back(gap);
  // The release may be among the missing events, and then nothing would ever be saved again.
  if (gap.reason != GapReason::kPaused) set_held(gap.process, gap.end_ns, false);
}

void TriggerWatch::add(Trigger trigger) {
  if (trigger.kind < TriggerKind::kHold) return found_.push_back(std::move(trigger));
  set_held(catalog_.process_of(trigger.track), trigger.time_ns, trigger.kind == TriggerKind::kHold);
}

void TriggerWatch::forget(ProcessId process) {
  if (const auto known = processes_.find(process); known != processes_.end()) {
    std::erase_if(found_, [&](const Trigger& trigger) { return is_held(trigger); });
    processes_.erase(known);
  }
}

void TriggerWatch::set_held(ProcessId process, Nanos time_ns, bool is_held) {
  std::map<Nanos, bool>& changes = processes_[process].is_held_from;
  changes[time_ns] = is_held;
  if (changes.size() > kKeptChanges) changes.erase(changes.begin());
}

// The runtime itself leaves out the calls during a hold.
bool TriggerWatch::is_held(const Trigger& trigger) {
  const auto process = processes_.find(catalog_.process_of(trigger.track));
  if (!trigger.is_lateness() || process == processes_.end()) return false;
  const std::map<Nanos, bool>& changes = process->second.is_held_from;
  auto change = changes.upper_bound(trigger.start_ns());
  if (change != changes.begin()) --change;
  for (; change != changes.end() && change->first < trigger.time_ns; ++change) {
    if (change->second) return true;
  }
  return false;
}

std::vector<Trigger> TriggerWatch::take() {
  std::erase_if(found_, [&](const Trigger& trigger) { return is_held(trigger); });
  return std::exchange(found_, {});
}

}  // namespace tickline::record
