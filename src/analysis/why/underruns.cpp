#include "analysis/why/underruns.hpp"

#include "analysis/why/awaited.hpp"
#include "analysis/why/grouping.hpp"

namespace tickline::analysis {
namespace {

// Such a cycle runs from one wake-up to the next: first the work, and then the rest.
UnderrunCause inferred_verdict(const store::Catalog& catalog, const LateCycle& late,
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
  const bool is_usual_rest =
      is_open_wait(catalog, cause) && cause.time_ns.typical > static_cast<double>(margin_ns);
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

UnderrunCause verdict_on(const store::Catalog& catalog, const LateCycle& late,
                         const Explanation& explanation) {
  if (!late.is_late()) return UnderrunCause::kUnknown;
  return late.cycle.working_pass().end_ns ? cause_of_lateness(late.cycle)
                                          : inferred_verdict(catalog, late, explanation);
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
    const UnderrunCause verdict = verdict_on(reader.catalog(), late, explanation);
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
  }
  std::ranges::stable_sort(survey.groups, std::greater(), &UnderrunGroup::excess_ns);
  return survey;
}

}  // namespace tickline::analysis
