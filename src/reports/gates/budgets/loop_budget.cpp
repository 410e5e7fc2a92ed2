#include <fmt/core.h>

#include "analysis/check/missing_data.hpp"
#include "analysis/cycles/summary.hpp"
#include "reports/cycles/loop_request.hpp"
#include "reports/gates/budgets/kinds.hpp"
#include "reports/gates/check/name_choice.hpp"
#include "reports/gates/check/spread_limits.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::Cycle;
using analysis::CycleClass;
using analysis::LoopSource;
using analysis::LoopSummary;

std::string doubt_about(Trial& trial, const LoopSource& source, const LoopSummary& summary) {
  if (const std::int64_t unknown = summary.total.count(CycleClass::kUnknown); unknown > 0) {
    return fmt::format("{} unknown, for {}: events were dropped or recording was paused",
                       format_count(unknown, "cycle is", "cycles are"),
                       format_duration(summary.total.unknown_ns));
  }
  store::Selection selection{trial.range};
  if (summary.tracks.size() == 1) {
    const TrackId track = *summary.tracks.begin();
    selection.tracks = {trial.reader.catalog()[track].parent.value_or(track)};
  }
  std::string doubt = analysis::lost_events(trial.reader, selection);
  const store::Catalog& catalog = trial.reader.catalog();
  for (std::size_t site = 0; site < source.zone.sites.size() && doubt.empty(); ++site) {
    if (source.zone.sites[site]) doubt = analysis::group_outage(catalog, catalog.sites[site].group);
  }
  return doubt;
}

// `value_of` gives a classified cycle's value, if it has one.
void hold_spread(Trial& trial, const Subject& subject, const LoopSource& source,
                 const SpreadLimits& limits, std::optional<double> (*value_of)(const Cycle&)) {
  if (limits.is_empty()) return;
  limits.hold(trial, subject, [&](const auto& visit) {
    const auto visit_cycle = [&](const Cycle& cycle) {
      if (!cycle.is_classified() || !trial.range.contains(cycle.start_ns)) return;
      if (const std::optional<double> value = value_of(cycle)) visit(*value);
    };
    analysis::for_each_cycle(trial.reader, source, {visit_cycle}, trial.range.to_ns);
  });
}

struct LoopBudget {
  std::optional<std::string> name;
  std::optional<std::string> zone;
  std::optional<Nanos> period_ns;
  std::optional<Limit> underruns;
  std::optional<Limit> overruns;
  std::optional<Limit> reported_underruns;
  std::optional<Limit> violations;
  std::optional<Limit> min_count;
  SpreadLimits jitter;
  SpreadLimits load;

  void operator()(Trial& trial) const {
    const NameChoice choice{zone ? "zone" : "loop", zone.value_or(name.value_or("*"))};
    if (zone) {
      hold(trial, analysis::zone_as_loop(trial.reader, *zone, period_ns));
    } else {
      std::map<analysis::SeriesName, std::vector<LoopSource>> by_name;
      for (const LoopSource& source : analysis::loops_named(trial.reader.catalog(), std::nullopt))
        by_name[{source.name, source.path}].push_back(source);
      for (const analysis::SeriesName& chosen : choice.among(by_name, trial.reader.catalog())) {
        for (const LoopSource& source : by_name.at(chosen)) hold(trial, source);
      }
    }
    if (trial.findings.empty()) choice.fail_as_idle();
  }

  void hold(Trial& trial, const LoopSource& source) const {
    const LoopSummary summary = summarise_loop(trial.reader, source, {trial.range});
    const analysis::CycleRecord& total = summary.total;
    const Subject subject{loop_title(trial.reader.catalog(), source),
                          doubt_about(trial, source, summary)};
    if (total.times.count == 0) {
      // A host makes instances that it never runs. What they did do wrong still counts.
      if (total.count(CycleClass::kUnknown) > 0) trial.add_error(subject.title, subject.doubt);
      if (total.reported_underruns > 0)
        trial.hold_if_set(subject, reported_underruns, total.reported_underruns);
      if (!summary.violations.empty())
        trial.hold_if_set(subject, violations, summary.violation_count());
      return;
    }
    trial.hold_if_set(subject, underruns, total.count(CycleClass::kUnderrun));
    trial.hold_if_set(subject, overruns, total.count(CycleClass::kOverrun));
    trial.hold_if_set(subject, reported_underruns, total.reported_underruns);
    if (violations) {
      Finding& finding =
          trial.hold(subject, *violations, static_cast<double>(summary.violation_count()));
      if (finding.message.empty() && trial.reader.info().thread_slices == 0)
        finding.message = "without context switches, sleeps may go unseen";
    }
    trial.hold_if_set(subject, min_count, total.times.count);
    hold_spread(trial, subject, source, jitter, [](const Cycle& cycle) {
      return std::optional(static_cast<double>(cycle.jitter_ns));
    });
    if (!load.is_empty() && total.load_ppm.count == 0)
      return trial.add_error(subject.title, "its load is not known without TL_CYCLE_END");
    hold_spread(trial, subject, source, load, [](const Cycle& cycle) -> std::optional<double> {
      if (!cycle.pass.end_ns) return std::nullopt;
      // In this order, so that a load that is right on its limit stays there.
      return 100 * static_cast<double>(cycle.pass.work_ns) /
             static_cast<double>(cycle.pass.period_ns);
    });
  }
};

}  // namespace

Budget read_loop_budget(BudgetTable& table) {
  LoopBudget budget{table.text("name"),
                    table.text("zone"),
                    table.duration("period"),
                    table.limit("underruns", Quantity::kCount),
                    table.limit("overruns", Quantity::kCount),
                    table.limit("reported_underruns", Quantity::kCount),
                    table.limit("violations", Quantity::kCount),
                    table.floor("min_count", Quantity::kCount),
                    SpreadLimits::read(table, Quantity::kDuration, "jitter_"),
                    SpreadLimits::read(table, Quantity::kShare, "load_")};
  table.expect_no_other_keys();
  if (budget.name && budget.zone) table.fail("give a loop's name or a zone, not both", "zone");
  if (budget.period_ns && !budget.zone)
    table.fail("period goes with zone; a recorded loop tells its own", "period");
  if (budget.period_ns == 0) table.fail("period must be above 0", "period");
  return budget;
}

}  // namespace tickline::reports
