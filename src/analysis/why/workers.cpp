#include "analysis/why/workers.hpp"

#include "analysis/why/awaited.hpp"
#include "analysis/why/moved_calls.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kWorkersCompared = 16;
constexpr std::size_t kWorkerCauses = 3;
// A thread worked for a wait if its work fills this share of it,
constexpr double kBusyShare = 0.1;
// and has ended by this share of the wait's length after it.
constexpr double kOverrunShare = 0.1;
// Work explains a wait if it grew by this share of what the wait grew.
constexpr double kExplainsWait = 0.3;
// Work that fills frames this nearly as densely as it fills the late one is only a background.
constexpr double kSteadyShare = 0.9;
// Work that has doubled brings preemption about even if it grew by only this share of the wait.
constexpr double kCrowdsShare = 0.1;

Nanos deadline_after(const Place& wait) {
  return saturating_add(wait.end_ns(), to_nanos(kOverrunShare * length_of(wait)));
}

std::vector<TrackId> threads_busy_in(Evidence& evidence, const Place& wait) {
  std::vector<std::pair<double, TrackId>> busy;
  for (const TrackId thread : evidence.neighbours(wait.track, TrackKind::kThread)) {
    const double thread_ns = busy_ns(evidence, thread, wait, deadline_after(wait));
    if (thread_ns > kBusyShare * length_of(wait)) busy.emplace_back(thread_ns, thread);
  }
  std::sort(busy.rbegin(), busy.rend());
  std::vector<TrackId> threads;
  for (std::size_t rank = 0; rank < std::min(busy.size(), kWorkersCompared); ++rank) {
    threads.push_back(busy[rank].second);
  }
  return threads;
}

// A worker that has nothing to do holds nobody up.
bool is_rest(const store::Catalog& catalog, Use use) {
  if (use.kind == CauseKind::kLock) return catalog[LockId{use.id}].is_condition;
  if (use.kind != CauseKind::kSleep) return use.kind == CauseKind::kUnknown;
  return use.id == Use::kNothing || catalog[SiteId{use.id}].role == SiteRole::kIdle;
}

// Whether it is what the thread did that ended the wait.
bool is_notifiers(const Evidence& evidence, const Cause& work, const Cause& wait) {
  if (wait.holders.empty()) return false;
  const Holder& notifier = wait.holders.front();
  return notifier.place.track == work.place.track ||
         std::any_of(notifier.doing.begin(), notifier.doing.end(), [&](const PathStep& step) {
           return evidence.names[raw(step.site)] == work.site;
         });
}

Nanos time_of(const FrameProfile& profile, Use use) {
  const auto found = profile.others.find(use);
  return found == profile.others.end() ? 0 : found->second.total_ns;
}

// Of one thread: its time in the late frame, and its mean in typical ones.
Amount time_of(ProfileCache& profiles, const Case& frames, TrackId thread, Use use) {
  const auto time_in = [&](const Place& window) {
    return static_cast<double>(
        time_of(profiles[{thread, window.start_ns, window.duration_ns}], use));
  };
  Amount time_ns{.late = time_in(frames.late)};
  for (const Place& window : frames.typical) time_ns.typical += time_in(window);
  time_ns.typical /= static_cast<double>(frames.typical.size());
  return time_ns;
}

// Threads lose time side by side, and one pause stops them all, so the sum is a time that nobody
// waited. This keeps of each such use only the thread on which it grew most.
void keep_worst_threads(ProfileCache& profiles, const Case& frames,
                        const std::vector<TrackId>& threads, Comparison& comparison) {
  struct Worst {
    FrameProfile::Stretches late;
    FrameProfile::Stretches typical;
    double grew_ns = 0;
  };
  std::map<Use, Worst> worst;
  for (const TrackId thread : threads) {
    Comparison own = frames.compare(profiles, {thread});
    for (const auto& [use, late] : own.late.others) {
      const FrameProfile::Stretches& typical = own.typical.others[use];
      const double grew_ns = static_cast<double>(late.total_ns) - own.per_frame(typical.total_ns);
      if (!worst.contains(use) || grew_ns > worst[use].grew_ns)
        worst[use] = {late, typical, grew_ns};
    }
  }
  for (auto& [use, late] : comparison.late.others) {
    FrameProfile::Stretches& typical = comparison.typical.others[use];
    const double all_grew_ns =
        static_cast<double>(late.total_ns) - comparison.per_frame(typical.total_ns);
    late = worst[use].late;
    typical = worst[use].typical;
    // What the others lost less has only moved to this one.
    const double moved_ns = std::max(worst[use].grew_ns - all_grew_ns, 0.0);
    typical.total_ns = saturating_add(
        typical.total_ns, to_nanos(moved_ns * static_cast<double>(comparison.typical_frames)));
  }
}

// Steady work adds up to more in a longer frame, without being the reason for its length. A thread
// does none of it while it is preempted.
bool is_steady(ProfileCache& profiles, const Case& frames, const Cause& cause) {
  Amount frame_ns{.late = length_of(frames.late)};
  for (const Place& window : frames.typical) frame_ns.typical += length_of(window);
  frame_ns.typical /= static_cast<double>(frames.typical.size());
  if (cause.kind == CauseKind::kZone) {
    const Amount lost_ns = time_of(profiles, frames, cause.place.track, {CauseKind::kPreempted});
    frame_ns.add({-lost_ns.late, -lost_ns.typical});
  }
  return cause.time_ns.typical * frame_ns.late >=
         kSteadyShare * cause.time_ns.late * frame_ns.typical;
}

// Whether enough zones grew that the threads were likely preempted because of them.
bool has_work_grown(const std::vector<Suspect>& suspects, const Cause& wait) {
  double grew_ns = 0;
  double typical_ns = 0;
  for (const Suspect& suspect : suspects) {
    if (suspect.cause.kind != CauseKind::kZone) continue;
    grew_ns += static_cast<double>(suspect.cause.grew_ns);
    typical_ns += suspect.cause.time_ns.typical;
  }
  const double least_share = grew_ns >= typical_ns ? kCrowdsShare : kExplainsWait;
  return grew_ns > 0 && grew_ns >= least_share * static_cast<double>(wait.grew_ns);
}

std::vector<Suspect> find_suspects(Evidence& evidence, ProfileCache& profiles, const Case& frames,
                                   const std::vector<TrackId>& threads, Comparison& comparison) {
  std::erase_if(comparison.late.others,
                [&](const auto& entry) { return is_rest(evidence.catalog, entry.first); });
  follow_moves_between_threads(evidence, profiles, frames, threads,
                               find_growth(evidence, comparison), comparison);
  keep_worst_threads(profiles, frames, threads, comparison);
  return find_growth(evidence, comparison);
}

}  // namespace

Workers find_workers(Evidence& evidence, ProfileCache& profiles, const Case& frames,
                     const Cause& wait) {
  const std::vector<TrackId> threads = threads_busy_in(evidence, wait.place);
  if (threads.empty()) return {};
  Workers workers{frames.compare(profiles, threads)};
  std::vector<Suspect>& suspects = workers.suspects;
  suspects = find_suspects(evidence, profiles, frames, threads, workers.comparison);
  std::erase_if(suspects, [&](const Suspect& suspect) {
    return !is_notifiers(evidence, suspect.cause, wait) &&
           is_steady(profiles, frames, suspect.cause);
  });
  keep_largest(suspects, kWorkerCauses);
  double grew_ns = 0;
  for (Suspect& suspect : suspects) {
    grew_ns += static_cast<double>(suspect.cause.grew_ns);
    suspect.cause.tracks = count_tracks(profiles, frames, threads, suspect);
  }
  if (grew_ns < kExplainsWait * static_cast<double>(wait.grew_ns)) return {};

  // Preemption that the work brought about comes last, and gets only what the rest leaves.
  const bool is_consequence = has_work_grown(suspects, wait);
  const auto last =
      std::stable_partition(suspects.begin(), suspects.end(), [&](const Suspect& one) {
        return !is_consequence || one.cause.kind != CauseKind::kPreempted;
      });
  share_out(share_out(wait.excess_ns, {suspects.begin(), last}), {last, suspects.end()});
  return workers;
}

}  // namespace tickline::analysis
