#include "analysis/why/explainer.hpp"

#include <fmt/core.h>

#include <utility>

#include "analysis/why/awaited.hpp"
#include "analysis/why/functions.hpp"
#include "analysis/why/holders.hpp"
#include "analysis/why/moved_calls.hpp"
#include "analysis/why/surroundings.hpp"
#include "analysis/why/workers.hpp"
#include "model/error.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kCausesListed = 8;

Place window_of(const SeriesFrame& frame, bool is_zone, TrackId usual_track) {
  return {frame.track.value_or(usual_track), frame.start_ns, frame.duration_ns,
          is_zone ? std::optional(frame.depth) : std::nullopt};
}

}  // namespace

Explanation Explainer::explain(const Subject& subject, const SeriesFrame& frame) {
  Explanation explanation =
      find_causes(subject, frame, subject.typical.around(frame), Depth::kEverything);
  const std::optional<FrameSetId> set = subject.series.source().set;
  const store::Catalog& catalog = evidence_.catalog;
  add_surroundings(evidence_.reader, set ? catalog[*set].process : catalog[*frame.track].process,
                   explanation);
  return explanation;
}

Explanation Explainer::explain(const SeriesFrame& window, const Baseline& baseline) {
  Explanation explanation{window, window.track, baseline.usual_ns, baseline.usual_ns};
  add_causes(explanation, baseline, false, Depth::kEverything);
  add_surroundings(evidence_.reader, evidence_.catalog[*window.track].process, explanation);
  return explanation;
}

Explanation Explainer::explain_briefly(const SeriesFrame& window, const Baseline& baseline) {
  Explanation explanation{window, window.track, baseline.usual_ns, baseline.usual_ns};
  add_causes(explanation, baseline, false, Depth::kFirstCause);
  return explanation;
}

std::optional<Cause> Explainer::first_cause(const Subject& subject, const SeriesFrame& frame,
                                            const Baseline& baseline) {
  Explanation explanation = find_causes(subject, frame, baseline, Depth::kFirstCause);
  if (explanation.causes.empty()) return std::nullopt;
  return std::move(explanation.causes.front());
}

Explanation Explainer::find_causes(const Subject& subject, const SeriesFrame& frame,
                                   const Baseline& baseline, Depth depth) {
  const FrameSource& source = subject.series.source();
  Explanation explanation{frame, thread_of(source, frame), subject.series.median_ns(),
                          baseline.usual_ns};
  if (explanation.track) add_causes(explanation, baseline, !source.set, depth);
  return explanation;
}

void Explainer::add_causes(Explanation& explanation, const Baseline& baseline, bool is_zone,
                           Depth depth) {
  Case frames{window_of(explanation.frame, is_zone, *explanation.track)};
  for (const SeriesFrame& typical : baseline.frames) {
    frames.typical.push_back(window_of(typical, is_zone, *explanation.track));
  }
  Comparison own = frames.compare(profiles_);
  explanation.compared = baseline.frames;
  explanation.has_thread_states = own.late.has_thread_states;
  explanation.unfinished_zones = own.late.unfinished_zones;
  if (frames.typical.empty() || explanation.excess_ns() == 0) return;

  std::vector<Suspect> suspects = find_growth(evidence_, own);
  keep_largest(suspects, kCausesListed);
  if (follow_moves_between_threads(evidence_, profiles_, frames, {frames.late.track}, suspects,
                                   own)) {
    const std::vector<Suspect> before = std::exchange(suspects, find_growth(evidence_, own));
    blame_moves(before, explanation.own_excess_ns(), suspects);
    keep_largest(suspects, kCausesListed);
  }
  blame_gpu(evidence_, profiles_, frames, own, suspects);
  keep_largest(suspects, kCausesListed);
  share_out(explanation.own_excess_ns(), suspects);
  if (depth == Depth::kFirstCause) keep_largest(suspects, 1);

  for (Suspect& suspect : suspects) {
    describe(own, suspect, depth);
    if (is_open_wait(evidence_.catalog, suspect.cause)) {
      Workers workers = find_workers(evidence_, profiles_, frames, suspect.cause);
      for (Suspect& work : workers.suspects) {
        describe(workers.comparison, work, depth);
        suspect.cause.waited_for.push_back(std::move(work.cause));
      }
    }
    explanation.causes.push_back(std::move(suspect.cause));
  }
}

// A frame that names no thread is taken for that of the thread with the most work inside it.
std::optional<TrackId> Explainer::thread_of(const FrameSource& source, const SeriesFrame& frame) {
  if (frame.track) return frame.track;
  const store::Catalog& catalog = evidence_.catalog;
  std::optional<TrackId> busiest;
  Nanos most_ns = -1;
  for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id) {
    const Track& track = catalog.tracks[id];
    if (track.process != catalog[*source.set].process || track.kind != TrackKind::kThread) continue;
    Nanos work_ns = 0;
    const auto add = [&](const store::Zone& zone, std::int64_t /*index*/) {
      const bool is_inside = zone.start_ns >= frame.start_ns &&
                             saturating_add(zone.start_ns, zone.duration_ns) <= frame.end_ns();
      if (is_inside && catalog[zone.site].role != SiteRole::kIdle) {
        work_ns = saturating_add(work_ns, zone.self_ns);
      }
    };
    evidence_.events.for_each_zone(TrackId{id}, {frame.start_ns, frame.end_ns()}, add);
    if (work_ns <= most_ns) continue;
    most_ns = work_ns;
    busiest = TrackId{id};
  }
  return busiest;
}

void Explainer::describe(const Comparison& comparison, Suspect& suspect, Depth depth) {
  Cause& cause = suspect.cause;
  if (cause.kind == CauseKind::kPause) move_to_its_pause(cause);
  cause.call_path =
      evidence_.call_path_at(cause.place, depth == Depth::kEverything ? &cause.stack : nullptr);
  if (cause.kind == CauseKind::kPreempted && !cause.call_path.empty()) {
    cause.site = evidence_.names[raw(cause.call_path.back().site)];
  }
  if (cause.lock) {
    cause.holders = find_holders(evidence_, *cause.lock,
                                 comparison.late.others.at(suspect.uses.front()).longest);
  }
  if (depth == Depth::kEverything) add_sampled_growth(evidence_, comparison, suspect);
}

// From the time that a thread lost to the zone of the pause, which may be on another thread.
void Explainer::move_to_its_pause(Cause& cause) {
  const Place lost = cause.place;
  const auto is_its_site = [&](SiteId site) { return evidence_.names[raw(site)] == cause.site; };
  for (const Pause& pause : evidence_.events.pauses(evidence_.catalog[lost.track].process,
                                                    {lost.start_ns, lost.end_ns()})) {
    if (!is_its_site(pause.site) || pause.end_ns <= lost.start_ns) continue;
    if (pause.track != lost.track && !pause.stops_process) continue;
    cause.place = {pause.track, pause.start_ns, saturating_subtract(pause.end_ns, pause.start_ns)};
    evidence_.events.for_each_zone(pause.track, {pause.start_ns, saturating_add(pause.start_ns, 1)},
                                   [&](const store::Zone& zone, std::int64_t /*index*/) {
                                     if (is_its_site(zone.site) && !cause.place.depth)
                                       cause.place.depth = zone.depth;
                                   });
    return;
  }
}

std::pair<FrameSource, SeriesFrame> Explainer::zone_at(TrackId track, std::uint32_t depth,
                                                       Nanos time_ns) {
  std::optional<store::Zone> found;
  evidence_.events.for_each_zone(track, {time_ns, saturating_add(time_ns, 1)},
                                 [&](const store::Zone& zone, std::int64_t /*index*/) {
                                   if (zone.depth == depth) found = zone;
                                 });
  if (!found || found->site == kUnknownSite) {
    throw RequestError(
        fmt::format("track {} has no zone at depth {} at {} ns", raw(track), depth, time_ns));
  }
  const Site& site = evidence_.catalog[found->site];
  FrameSource source{.name = site.name, .path = site.path, .near_ns = found->start_ns};
  for (const SiteId name : evidence_.names) {
    source.sites.push_back(name == evidence_.names[raw(found->site)]);
  }
  return {source, {0, found->start_ns, found->duration_ns, track, depth}};
}

}  // namespace tickline::analysis
