#include "analysis/why/awaited.hpp"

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

double length_of(const Place& place) {
  return static_cast<double>(place.duration_ns);
}

// How much of the stretch the track spends in zones of work that end by the deadline.
double busy_ns(Evidence& evidence, TrackId track, const Place& stretch, Nanos deadline_ns) {
  Nanos counted_to_ns = stretch.start_ns;
  Nanos sum_ns = 0;
  const auto add = [&](const store::Zone& zone, std::int64_t /*index*/) {
    const Nanos end_ns = saturating_add(zone.start_ns, zone.duration_ns);
    if (end_ns > deadline_ns || evidence.catalog[zone.site].role == SiteRole::kIdle) return;
    const Nanos from_ns = std::max(zone.start_ns, counted_to_ns);
    counted_to_ns = std::max(counted_to_ns, std::min(end_ns, stretch.end_ns()));
    sum_ns += std::max<Nanos>(counted_to_ns - from_ns, 0);
  };
  evidence.events.for_each_zone(track, {stretch.start_ns, stretch.end_ns()}, add);
  return static_cast<double>(sum_ns);
}

Nanos deadline_after(const Place& wait) {
  return saturating_add(wait.end_ns(), to_nanos(kOverrunShare * length_of(wait)));
}

// The share of these stretches in which the busiest of the queues was busy.
double gpu_share(Evidence& evidence, const std::vector<TrackId>& queues,
                 const std::vector<Place>& stretches) {
  double all_ns = 0;
  double gpu_ns = 0;
  for (const Place& stretch : stretches) {
    double most_ns = 0;
    for (const TrackId queue : queues) {
      most_ns = std::max(most_ns, busy_ns(evidence, queue, stretch, INT64_MAX));
    }
    all_ns += length_of(stretch);
    gpu_ns += most_ns;
  }
  return all_ns > 0 ? gpu_ns / all_ns : 0;
}

// Without thread states a wait for a fence looks like work. It shows by ending with the GPU's zone.
bool ends_with(const Place& stretch, const Place& gpu_zone) {
  const Nanos lag_ns = saturating_subtract(stretch.end_ns(), gpu_zone.end_ns());
  return lag_ns >= 0 && static_cast<double>(lag_ns) < length_of(stretch) / 3 &&
         gpu_zone.start_ns < stretch.end_ns();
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

// Steady work adds up to more in a longer frame, without being the reason for its length.
bool is_steady(const Cause& cause, const Case& frames) {
  double typical_ns = 0;
  for (const Place& window : frames.typical) typical_ns += length_of(window);
  typical_ns /= static_cast<double>(frames.typical.size());
  return cause.time_ns.typical * length_of(frames.late) >=
         kSteadyShare * cause.time_ns.late * typical_ns;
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

}  // namespace

bool is_open_wait(const store::Catalog& catalog, const Cause& cause) {
  return cause.kind == CauseKind::kSleep || (cause.lock && catalog[*cause.lock].is_condition);
}

void blame_gpu(Evidence& evidence, ProfileCache& profiles, const Case& frames,
               const Comparison& own, std::vector<Suspect>& suspects) {
  const std::vector<TrackId> queues = evidence.neighbours(frames.late.track, TrackKind::kGpu);
  if (queues.empty()) return;
  const Comparison gpu = frames.compare(profiles, queues);
  std::vector<Suspect> zones = find_grown_zones(evidence, gpu);
  keep_largest(zones, 1);
  if (zones.empty()) return;
  Cause blamed = zones.front().cause;
  blamed.kind = CauseKind::kGpu;
  blamed.grew_ns = 0;
  const Nanos gpu_grew_ns = to_nanos(static_cast<double>(gpu.late.total_ns(CauseKind::kZone)) -
                                     gpu.per_frame(gpu.typical.total_ns(CauseKind::kZone)));

  for (Suspect& suspect : suspects) {
    Cause& cause = suspect.cause;
    const bool may_hide_a_wait =
        !own.late.has_thread_states && ends_with(cause.place, blamed.place) &&
        (cause.kind == CauseKind::kZone || cause.kind == CauseKind::kUnknown);
    const bool is_wait = is_open_wait(evidence.catalog, cause);
    if (!is_wait && !may_hide_a_wait) continue;
    const double share = gpu_share(evidence, queues,
                                   is_wait ? own.late.others.at(suspect.uses.front()).longest
                                           : std::vector<Place>{cause.place});
    const Nanos moved_ns = std::min(
        {cause.grew_ns, gpu_grew_ns - blamed.grew_ns, to_nanos(share * cause.time_ns.late)});
    if (moved_ns <= 0 || (!is_wait && share < kSteadyShare)) continue;
    cause.grew_ns -= moved_ns;
    blamed.grew_ns += moved_ns;
  }
  suspects.push_back({blamed});
}

Workers find_workers(Evidence& evidence, ProfileCache& profiles, const Case& frames,
                     const Cause& wait) {
  const std::vector<TrackId> threads = threads_busy_in(evidence, wait.place);
  if (threads.empty()) return {};
  Workers workers{frames.compare(profiles, threads)};
  std::erase_if(workers.comparison.late.others,
                [&](const auto& entry) { return is_rest(evidence.catalog, entry.first); });
  workers.suspects = find_growth(evidence, workers.comparison);

  std::erase_if(workers.suspects, [&](const Suspect& suspect) {
    return is_steady(suspect.cause, frames) && !is_notifiers(evidence, suspect.cause, wait);
  });
  keep_largest(workers.suspects, kWorkerCauses);
  double grew_ns = 0;
  for (const Suspect& suspect : workers.suspects) {
    grew_ns += static_cast<double>(suspect.cause.grew_ns);
  }
  if (grew_ns < kExplainsWait * static_cast<double>(wait.grew_ns)) return {};
  return workers;
}

}  // namespace tickline::analysis
