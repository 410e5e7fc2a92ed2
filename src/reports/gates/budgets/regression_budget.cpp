#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/check/missing_data.hpp"
#include "analysis/check/zone_rows.hpp"
#include "analysis/diff/change.hpp"
#include "model/error.hpp"
#include "reports/gates/budgets/kinds.hpp"
#include "reports/gates/check/name_choice.hpp"
#include "reports/gates/quantity_text.hpp"

namespace tickline::reports {
namespace {

using analysis::kComparedPercentiles;
using analysis::Profile;
using analysis::RankedValue;
using analysis::SeriesName;
using analysis::SeriesProfile;
using analysis::SeriesProfiles;
using analysis::Verdict;
using List = SeriesProfiles Profile::*;
using Allowances = std::array<std::optional<Limit>, kComparedPercentiles.size()>;

// One of the two captures.
struct Run {
  store::Reader& reader;
  TimeRange range;
  List list;
  SeriesProfiles series;
  std::vector<analysis::WantedRank> near_a_limit;

  Run(store::Reader& capture, TimeRange chosen_range, List chosen_list, const NameChoice& choice)
      : reader(capture), range(chosen_range), list(chosen_list) {
    const auto fits = [&](const SeriesName& name) { return choice.fits(name); };
    series = reader.with_named_damage([&] {
      return analysis::profile_of(reader, {{range}, fits});
    }).*list;
  }

  void scan(const std::vector<SeriesName>& names, const analysis::VisitRowValue& visit) const {
    if (list == &Profile::zones) return analysis::ZoneRows(reader, {range}, names).scan(visit);
    analysis::SeriesReader values(reader, range);
    const auto sets = analysis::frame_sets_by_name(reader.catalog());
    const auto plots = analysis::plots_by_name(reader.catalog());
    for (std::size_t row = 0; row < names.size(); ++row) {
      const auto visit_value = [&](Nanos, double value) { visit(row, value); };
      if (list == &Profile::frame_sets) {
        values.for_each_frame_duration(sets.at(names[row]), visit_value);
      } else {
        values.for_each_value(plots.at(names[row]), visit_value);
      }
    }
  }
};

// Whether the histograms' rounding could decide the outcome.
bool is_near(const RankedValue& was, const RankedValue& is, double allowed) {
  const auto ceiling = [&](double value) { return value + std::abs(value) * allowed; };
  return is.high >= ceiling(was.low) && is.low <= ceiling(was.high);
}

// Noise excuses as much again as is allowed, but from 5 to 25 points.
bool is_far_over(double percent, double allowed_percent) {
  return percent > allowed_percent + std::clamp(allowed_percent, 5.0, 25.0);
}

struct Judgement {
  Outcome outcome;
  const char* remark;
};

// A rise far over its limit is never a pass.
Judgement judge(Verdict verdict, bool is_rare, double percent, const Limit& limit) {
  const bool is_far = is_far_over(percent, limit.value);
  if (is_rare) {
    // A few values scatter widely, so it takes more to stop a build.
    const bool is_alarming = is_far && 1 + percent / 100 > analysis::kBeyondABusyMachine;
    return {is_alarming && verdict != Verdict::kSame ? Outcome::kError : Outcome::kSkipped,
            ", but there are too few values to judge"};
  }
  if (verdict == Verdict::kUp) return {Outcome::kBreach, ""};
  if (!is_far) return {Outcome::kPass, limit.allows(percent) ? "" : ", which may be noise"};
  if (verdict == Verdict::kSame) return {Outcome::kSkipped, ", which is within the clock's steps"};
  return {Outcome::kError,
          verdict == Verdict::kChance
              ? ", but the values scatter too widely to tell that from noise; record longer runs"
              : ", but unevenly, as on a busy machine; record again, or choose the phase with from "
                "and to"};
}

struct RegressionBudget {
  NameChoice choice;
  List list;
  Allowances allowances;

  void operator()(Trial& trial) const {
    Run before(*trial.baseline, trial.range, list, choice);
    Run after(trial.reader, trial.range, list, choice);
    std::vector<SeriesName> names = choice.among(after.series, trial.reader.catalog());
    list_unpaired(trial, before, after, names);
    std::erase_if(names, [&](const SeriesName& name) { return !before.series.contains(name); });
    if (names.empty()) {
      throw RequestError(fmt::format("no {} that matches '{}' is in the baseline too", choice.noun,
                                     choice.pattern));
    }
    settle_near_limits(before, after, names);

    const std::string lost = analysis::lost_events(trial.reader, {trial.range});
    const std::string lost_before = analysis::lost_events(before.reader, {trial.range});
    for (std::size_t percentile = 0; percentile < allowances.size(); ++percentile) {
      if (!allowances[percentile]) continue;
      bool has_judged = false;
      for (const SeriesName& name : names) {
        Subject subject = subject_of(name, trial.reader.catalog(), lost);
        if (subject.doubt.empty()) {
          subject.doubt =
              in_the_baseline(subject_of(name, before.reader.catalog(), lost_before).doubt);
        }
        hold(trial, subject, before.series.at(name), after.series.at(name), percentile);
        has_judged = has_judged || trial.findings.back().outcome != Outcome::kSkipped;
      }
      if (has_judged) continue;
      trial.add_error(
          choice.pattern,
          fmt::format(
              "there are too few values, or too short ones, to tell a change in {} from noise",
              kComparedPercentiles[percentile].key));
    }
    if (list == &Profile::frame_sets) return;
    for (const std::string& unseen :
         {choice.unseen_groups(trial.reader.catalog()),
          in_the_baseline(choice.unseen_groups(before.reader.catalog()))}) {
      if (!unseen.empty()) trial.add_error(choice.pattern, unseen);
    }
  }

  static std::string in_the_baseline(const std::string& doubt) {
    return doubt.empty() ? doubt : "in the baseline, " + doubt;
  }

  void list_unpaired(Trial& trial, const Run& before, const Run& after,
                     const std::vector<SeriesName>& names) const {
    for (const SeriesName& name : names) {
      if (!before.series.contains(name))
        trial.add_skipped(series_title(name), "not in the baseline");
    }
    if (before.series.empty()) return;
    for (const SeriesName& name : choice.among(before.series, before.reader.catalog())) {
      if (!after.series.contains(name))
        trial.add_skipped(series_title(name), "only in the baseline");
    }
  }

  void settle_near_limits(Run& before, Run& after, const std::vector<SeriesName>& names) const {
    for (std::size_t row = 0; row < names.size(); ++row) {
      for (std::size_t i = 0; i < allowances.size(); ++i) {
        RankedValue& was = before.series.at(names[row]).percentiles[i].value;
        RankedValue& is = after.series.at(names[row]).percentiles[i].value;
        if (!allowances[i] || !is_near(was, is, allowances[i]->value / 100)) continue;
        before.near_a_limit.push_back({row, &was});
        after.near_a_limit.push_back({row, &is});
      }
    }
    for (const Run* run : {&before, &after}) {
      run->reader.with_named_damage([&] {
        analysis::make_exact(run->near_a_limit,
                             [&](const auto& visit) { run->scan(names, visit); });
      });
    }
  }

  void hold(Trial& trial, const Subject& subject, const SeriesProfile& before,
            const SeriesProfile& after, std::size_t percentile) const {
    const analysis::Estimate& was = before.percentiles[percentile];
    const analysis::Estimate& is = after.percentiles[percentile];
    const Limit& limit = allowances[percentile].value();
    const analysis::Change change =
        analysis::percentile_change(before, after, percentile, limit.value / 100);
    const double from_zero = std::copysign(HUGE_VAL, is.value.middle());
    Finding& finding = trial.hold(subject, limit, change.share.value_or(from_zero) * 100);
    finding.is_exact = was.value.is_exact() && is.value.is_exact();
    if (finding.outcome == Outcome::kError) return;
    const auto [outcome, remark] =
        judge(change.verdict, !was.likely || !is.likely, finding.value, limit);
    finding.outcome = outcome;
    finding.message = fmt::format("from {} to {}{}", quantity_text(was.value.middle(), before.unit),
                                  quantity_text(is.value.middle(), after.unit), remark);
    // An error is also shown on its own, away from its row.
    if (outcome == Outcome::kError) {
      finding.message = fmt::format("{} of {} rose {}", limit.key, subject.title, finding.message);
    }
  }
};

}  // namespace

Budget read_regression_budget(BudgetTable& table) {
  struct Target {
    const char* key;
    const char* noun;
    List list;
  };
  const std::optional<std::string> group = table.text("group");
  Allowances allowances;
  for (std::size_t i = 0; i < allowances.size(); ++i) {
    allowances[i] = table.limit(kComparedPercentiles[i].key, Quantity::kShare);
  }
  std::vector<RegressionBudget> budgets;
  for (const Target& target :
       {Target{"zone", "zone", &Profile::zones}, Target{"frame", "frame set", &Profile::frame_sets},
        Target{"counter", "counter", &Profile::counters}}) {
    if (const std::optional<std::string> name = table.text(target.key)) {
      budgets.push_back({{target.noun, *name, group}, target.list, allowances});
    }
  }
  table.expect_no_other_keys();
  if (budgets.size() != 1)
    table.fail("[[regression]] needs exactly one of zone, frame and counter");
  return budgets.front();
}

}  // namespace tickline::reports
