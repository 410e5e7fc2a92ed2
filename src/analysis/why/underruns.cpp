#include "analysis/why/underruns.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/why/awaited.hpp"
#include "analysis/why/grouping.hpp"

namespace tickline::analysis {
namespace {

// Then another wait followed it, and either of the two may be the loop's rest.
bool is_a_violation(store::Reader& reader, const LateCycle& late, const Cause& wait) {
  if (to_nanos(wait.time_ns.late) <= wait.place.duration_ns) return false;
  const Nanos middle_ns = std::midpoint(wait.place.start_ns, wait.place.end_ns());
  return std::ranges::any_of(
      violations_in(reader, wait.place.track, late.work_window()), [&](const Violation& one) {
        return one.start_ns <= middle_ns && middle_ns - one.start_ns < one.duration_ns;
      });
}

// Such a cycle runs from one wake-up to the next: first the work, and then the rest.
UnderrunCause inferred_verdict(store::Reader& reader, const LateCycle& late,
                               const Explanation& explanation) {
  if (explanation.causes.empty()) return UnderrunCause::kUnknown;
  const Cause& cause = explanation.causes.front();
  const Nanos margin_ns = late.cycle.period_ns / 10;
  const bool ends_the_cycle = cause.place.end_ns() >= late.window().end_ns() - margin_ns;
  if (cause.kind == CauseKind::kUnknown && !explanation.has_thread_states) {
    return UnderrunCause::kUnknown;
  }
  if (cause.kind == CauseKind::kPause && cause.place.track != explanation.track) {
    return UnderrunCause::kUnknown;
  }
  const bool is_usual_rest = is_open_wait(reader.catalog(), cause) &&
                             cause.time_ns.typical > static_cast<double>(margin_ns);
  if (ends_the_cycle && is_usual_rest && is_a_violation(reader, late, cause)) {
    return UnderrunCause::kUnknown;
  }
  const bool is_kept_from_waking = cause.kind == CauseKind::kPreempted && cause.call_path.empty();
  return ends_the_cycle && (is_usual_rest || is_kept_from_waking) ? UnderrunCause::kCalledLate
                                                                  : UnderrunCause::kRanLong;
}

std::vector<LateCycle> worst_underruns(store::Reader& reader,
                                       const std::vector<LoopSource>& sources, TimeRange range,
                                       std::size_t limit, UnderrunSurvey& survey) {
  const auto is_wanted = [&](const LateCycle& one) {
    return one.is_underrun() && range.contains(one.cycle.start_ns);
  };
  std::vector<LateCycle> worst;
  for (const LoopSource& source : sources) {
    const LateCycles found = find_late_cycles(reader, source, is_wanted, limit);
    survey.underruns += found.matches;
    worst.insert(worst.end(), found.kept.begin(), found.kept.end());
    std::ranges::stable_sort(worst, std::greater(), &LateCycle::excess_ns);
    worst.resize(std::min(worst.size(), limit));
  }
  return worst;
}

}  // namespace

UnderrunCause verdict_on(store::Reader& reader, const LateCycle& late,
                         const Explanation& explanation) {
  if (!late.is_late()) return UnderrunCause::kUnknown;
  return late.cycle.working_pass().end_ns ? cause_of_lateness(late.cycle)
                                          : inferred_verdict(reader, late, explanation);
}

UnderrunSurvey survey_underruns(store::Reader& reader, Explainer& explainer,
                                const std::vector<LoopSource>& sources, TimeRange range,
                                std::optional<std::size_t> examine) {
  UnderrunSurvey survey;
  std::map<std::tuple<const LoopSource*, UnderrunCause, GroupKey>, std::size_t> positions;
  for (const LateCycle& late :
       worst_underruns(reader, sources, range, examine.value_or(kExaminedAtMost), survey)) {
    if (!survey.worst) survey.worst = late;
    if (!examine && static_cast<double>(explainer.work()) > kWorkForSome) break;
    ++survey.examined;
    const Explanation explanation = explainer.explain_briefly(late.window(), late.baseline());
    const UnderrunCause verdict = verdict_on(reader, late, explanation);
    std::optional<Cause> cause;
    if (late.is_late() && !explanation.causes.empty()) cause = explanation.causes.front();
    // A loop's rest is no wait for the threads that happen to work during it.
    if (cause && cause->kind == CauseKind::kSleep && verdict == UnderrunCause::kCalledLate) {
      cause->waited_for.clear();
    }
    const auto [position, is_new] = positions.try_emplace(
        {late.source, verdict, group_key_of(reader.catalog(), cause)}, positions.size());
    if (is_new) survey.groups.push_back({verdict, cause});
    UnderrunGroup& group = survey.groups[position->second];
    if (cause) group.excess_ns = saturating_add(group.excess_ns, cause->excess_ns);
    group.underruns.push_back(late);
    group.excesses_ns.push_back(cause ? cause->excess_ns : 0);
  }
  std::ranges::stable_sort(survey.groups, std::greater(), &UnderrunGroup::excess_ns);
  return survey;
}

}  // namespace tickline::analysis
