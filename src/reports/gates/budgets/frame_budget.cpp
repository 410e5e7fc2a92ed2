#include "analysis/check/missing_data.hpp"
#include "analysis/frames/summary.hpp"
#include "reports/gates/budgets/kinds.hpp"
#include "reports/gates/check/name_choice.hpp"
#include "reports/gates/check/spread_limits.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::FrameSource;
using analysis::SeriesName;

struct FrameBudget {
  std::optional<std::string> name;
  std::optional<std::string> zone;
  SpreadLimits durations;
  std::optional<Nanos> budget_ns;
  std::optional<Limit> hitches;
  std::optional<Limit> min_count;

  void operator()(Trial& trial) const {
    const store::Catalog& catalog = trial.reader.catalog();
    const std::string lost = analysis::lost_events(trial.reader, {trial.range});
    const NameChoice choice{zone ? "zone" : "frame set", zone.value_or(name.value_or("*"))};
    if (zone) {
      const FrameSource source = analysis::zone_named(catalog, *zone);
      Subject subject{*zone, lost};
      for (std::size_t site = 0; site < source.sites.size() && subject.doubt.empty(); ++site) {
        if (source.sites[site])
          subject.doubt = analysis::group_outage(catalog, catalog.sites[site].group);
      }
      hold(trial, subject, {source});
    } else {
      const auto sets = analysis::frame_sets_by_name(catalog);
      for (const SeriesName& chosen : choice.among(sets, catalog)) {
        std::vector<FrameSource> sources;
        for (const FrameSetId set : sets.at(chosen)) {
          sources.push_back(analysis::source_of(catalog, set));
        }
        hold(trial, subject_of(chosen, catalog, lost), sources);
      }
    }
    if (trial.findings.empty()) choice.fail_as_idle();
  }

  void hold(Trial& trial, const Subject& subject, const std::vector<FrameSource>& sources) const {
    std::vector<analysis::FrameSeries> all;
    all.reserve(sources.size());
    for (const FrameSource& source : sources) all.emplace_back(trial.reader, source);
    const analysis::Distribution values = durations.hold(trial, subject, [&](const auto& visit) {
      for (const analysis::FrameSeries& series : all) {
        series.for_each([&](const analysis::SeriesFrame& frame) {
          if (trial.range.contains(frame.start_ns)) visit(static_cast<double>(frame.duration_ns));
        });
      }
    });
    if (values.count == 0) return;
    trial.hold_if_set(subject, min_count, values.count);
    if (!hitches) return;
    std::int64_t hitch_count = 0;
    for (const analysis::FrameSeries& series : all) {
      hitch_count +=
          analysis::summarise_frames(series, trial.range, series.budget(budget_ns), 0).hitch_count;
    }
    Finding& finding = trial.hold(subject, *hitches, static_cast<double>(hitch_count));
    if (finding.message.empty() && all.size() == 1) {
      finding.message = "frames over " + format_duration(all[0].budget(budget_ns).limit_ns);
    }
  }
};

}  // namespace

Budget read_frame_budget(BudgetTable& table) {
  FrameBudget budget{table.text("name"),
                     table.text("zone"),
                     SpreadLimits::read(table, Quantity::kDuration),
                     table.duration("hitch_over"),
                     table.limit("hitches", Quantity::kCount),
                     table.floor("min_count", Quantity::kCount)};
  table.expect_no_other_keys();
  if (budget.name && budget.zone) table.fail("give a frame set's name or a zone, not both", "zone");
  if (budget.budget_ns && !budget.hitches) {
    table.fail("hitch_over limits nothing without hitches, the number allowed", "hitch_over");
  }
  return budget;
}

}  // namespace tickline::reports
