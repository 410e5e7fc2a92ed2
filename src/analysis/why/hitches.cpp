#include "analysis/why/hitches.hpp"

#include "analysis/frames/summary.hpp"
#include "analysis/why/grouping.hpp"

namespace tickline::analysis {
namespace {

// Work enough for a slower answer that is worth it because it is complete.
constexpr double kWorkForAll = 30e6;
// A shared baseline may differ from a hitch's own by this part of what the hitch has over that.
constexpr Nanos kToleratedPart = 4;

std::vector<Hitch> worst_hitches(const std::deque<Subject>& subjects, const HitchQuery& query,
                                 HitchSurvey& survey) {
  const std::size_t limit = query.examine.value_or(kExaminedAtMost);
  std::vector<Hitch> worst;
  for (const Subject& subject : subjects) {
    const Budget budget = subject.series.budget(query.budget_ns);
    const FrameSummary summary = summarise_frames(subject.series, query.range, budget, limit);
    survey.frames += summary.durations.count();
    survey.hitches += summary.hitch_count;
    for (const SeriesFrame& frame : summary.hitches) {
      worst.push_back({&subject, frame, frame.duration_ns - budget.limit_ns});
    }
    std::stable_sort(worst.begin(), worst.end(), [](const Hitch& a, const Hitch& b) {
      return a.over_budget_ns > b.over_budget_ns;
    });
    worst.resize(std::min(worst.size(), limit));
  }
  return worst;
}

bool can_afford_all(const Explainer& explainer, const HitchSurvey& survey, double work) {
  return survey.examined == 0 ||
         static_cast<double>(explainer.work()) * static_cast<double>(survey.hitches) <
             work * static_cast<double>(survey.examined);
}

bool is_worth_going_on(const Explainer& explainer, const HitchSurvey& survey) {
  return static_cast<double>(explainer.work()) < kWorkForSome ||
         can_afford_all(explainer, survey, kWorkForAll);
}

// Reading typical frames is most of the work, so hitches share those of a worse one. Frames of
// another length are from another phase of the program, and would show its work as growth.
const Baseline& shared_baseline(std::vector<Baseline>& known, Baseline own,
                                const SeriesFrame& frame) {
  const Nanos tolerance_ns = std::abs(frame.duration_ns - own.usual_ns) / kToleratedPart;
  for (const Baseline& other : known) {
    if (std::abs(other.usual_ns - own.usual_ns) <= tolerance_ns) return other;
  }
  return known.emplace_back(std::move(own));
}

}  // namespace

HitchSurvey survey_hitches(Explainer& explainer, const std::deque<Subject>& subjects,
                           const HitchQuery& query) {
  HitchSurvey survey;
  std::map<GroupKey, std::size_t> positions;
  std::map<const Subject*, std::vector<Baseline>> baselines;
  bool is_hurried = false;
  for (const Hitch& hitch : worst_hitches(subjects, query, survey)) {
    if (!survey.worst) survey.worst = hitch;
    if (!query.examine && !is_worth_going_on(explainer, survey)) break;
    const Baseline own = hitch.subject->typical.around(hitch.frame);
    const Baseline& shared = shared_baseline(baselines[hitch.subject], own, hitch.frame);
    is_hurried = is_hurried || (!query.examine && !can_afford_all(explainer, survey, kWorkForSome));
    ++survey.examined;
    const std::optional<Cause> cause =
        explainer.first_cause(*hitch.subject, hitch.frame, is_hurried ? shared : own);
    const auto [position, is_new] =
        positions.try_emplace(group_key_of(explainer.catalog(), cause), positions.size());
    if (is_new) survey.groups.push_back({cause});
    HitchGroup& group = survey.groups[position->second];
    if (cause) group.excess_ns = saturating_add(group.excess_ns, cause->excess_ns);
    group.hitches.emplace_back(hitch).cause_excess_ns = cause ? cause->excess_ns : 0;
  }
  std::stable_sort(
      survey.groups.begin(), survey.groups.end(),
      [](const HitchGroup& a, const HitchGroup& b) { return a.excess_ns > b.excess_ns; });
  return survey;
}

}  // namespace tickline::analysis
