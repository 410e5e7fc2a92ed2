#include "analysis/why/awaited.hpp"

namespace tickline::analysis {
namespace {

// Without thread states, time is taken for a wait only if the GPU is busy for this share of it.
constexpr double kHiddenWaitShare = 0.9;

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

}  // namespace

bool is_open_wait(const store::Catalog& catalog, const Cause& cause) {
  return cause.kind == CauseKind::kSleep || (cause.lock && catalog[*cause.lock].is_condition);
}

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

std::size_t count_tracks(ProfileCache& profiles, const Case& frames,
                         const std::vector<TrackId>& tracks, const Suspect& suspect) {
  return std::count_if(tracks.begin(), tracks.end(), [&](TrackId track) {
    const FrameProfile& profile = profiles[{track, frames.late.start_ns, frames.late.duration_ns}];
    return std::any_of(suspect.uses.begin(), suspect.uses.end(), [&](Use use) {
      return use.kind == CauseKind::kZone ? profile.zones.contains(use.id)
                                          : profile.others.contains(use);
    });
  });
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
  blamed.tracks = count_tracks(profiles, frames, queues, zones.front());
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
    if (moved_ns <= 0 || (!is_wait && share < kHiddenWaitShare)) continue;
    cause.grew_ns -= moved_ns;
    blamed.grew_ns += moved_ns;
  }
  suspects.push_back({blamed});
}

}  // namespace tickline::analysis
