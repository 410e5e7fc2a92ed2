#include <fmt/core.h>

#include "analysis/check/missing_data.hpp"
#include "model/error.hpp"
#include "model/words.hpp"
#include "reports/gates/budgets/kinds.hpp"
#include "reports/gates/check/name_choice.hpp"
#include "reports/gates/check/spread_limits.hpp"

namespace tickline::reports {
namespace {

// A plain number suits any counter but a time, whose unit it would leave in doubt.
void adopt_unit(Limit& limit, PlotUnit unit, const std::string& title) {
  if (unit == PlotUnit::kTimecode) unit = PlotUnit::kNanoseconds;
  const bool is_plain = limit.unit == PlotUnit::kNumber;
  if (is_plain && unit == PlotUnit::kNanoseconds) {
    throw RequestError(
        fmt::format(R"({} is a time, so {} needs a unit, as in "2ms")", title, limit.key));
  }
  if (!is_plain && limit.unit != unit) {
    throw RequestError(fmt::format("the unit of {} is '{}', but {} is given in '{}'", title,
                                   unit_name(unit), limit.key, unit_name(limit.unit)));
  }
  limit.unit = unit;
}

struct CounterBudget {
  NameChoice choice;
  SpreadLimits values;
  std::optional<Limit> min;
  std::optional<Limit> total;

  void operator()(Trial& trial) const {
    const store::Catalog& catalog = trial.reader.catalog();
    const auto plots = analysis::plots_by_name(catalog);
    const std::string lost = analysis::lost_events(trial.reader, {trial.range});
    const std::string lost_so_far =
        analysis::lost_events(trial.reader, {{INT64_MIN, trial.range.to_ns}});
    analysis::SeriesReader series(trial.reader, trial.range);
    for (const analysis::SeriesName& name : choice.among(plots, catalog)) {
      const std::vector<PlotId>& ids = plots.at(name);
      const Plot& plot = catalog[ids.front()];
      const bool has_history = is_kept(plot.kind) || plot.kind == PlotKind::kPool;
      const Subject subject = subject_of(name, catalog, has_history ? lost_so_far : lost);
      const CounterBudget own = in_unit(plot.unit, subject.title);
      const analysis::Distribution all = own.values.hold(trial, subject, [&](const auto& visit) {
        series.for_each_value(ids, [&](Nanos, double value) { visit(value); });
      });
      if (all.count == 0) continue;
      if (own.min) trial.hold(subject, *own.min, all.min);
      if (own.total) trial.hold(subject, *own.total, all.sum);
    }
    if (trial.findings.empty()) choice.fail_as_idle();
    if (const std::string unseen = choice.unseen_groups(catalog); !unseen.empty()) {
      trial.add_error(choice.pattern, unseen);
    }
  }

  CounterBudget in_unit(PlotUnit unit, const std::string& title) const {
    CounterBudget own = *this;
    for (std::optional<Limit>* limit : {&own.values.mean, &own.values.max, &own.min, &own.total}) {
      if (*limit) adopt_unit(**limit, unit, title);
    }
    for (Limit& limit : own.values.percentiles) adopt_unit(limit, unit, title);
    return own;
  }
};

}  // namespace

Budget read_counter_budget(BudgetTable& table) {
  const std::optional<std::string> name = table.text("name");
  CounterBudget budget{{"counter", name.value_or(""), table.text("group")},
                       SpreadLimits::read(table, Quantity::kAny),
                       table.floor("min", Quantity::kAny),
                       table.limit("total", Quantity::kAny)};
  table.expect_no_other_keys();
  if (!name) table.fail("[[counter]] needs a name");
  return budget;
}

}  // namespace tickline::reports
