#include <fmt/core.h>

#include <cmath>

#include "analysis/common/names.hpp"
#include "analysis/utilization/distribution.hpp"
#include "analysis/utilization/utilization.hpp"
#include "reports/gates/budgets/kinds.hpp"
#include "reports/text/units.hpp"
#include "reports/utilization/mmu_request.hpp"

namespace tickline::reports {
namespace {

// Rounded, so that a share that equals its limit is not put below it by the multiplication.
double to_percent(double share) {
  return std::round(share * 1e11) / 1e9;
}

struct UtilizationBudget {
  analysis::UtilizationChoice sources;
  std::optional<std::string> thread;
  Nanos window_ns = 0;
  std::optional<Limit> mmu;
  std::optional<Limit> bounded;
  std::vector<Limit> percentiles;

  void operator()(Trial& trial) const {
    analysis::UtilizationChoice choice = sources;
    choice.selection = {trial.range};
    if (thread) choice.selection.tracks = analysis::tracks_named(trial.reader.catalog(), {*thread});
    const analysis::Utilization utilization(trial.reader, choice);
    expect_measurable(utilization);

    const std::span<const analysis::Series> series = utilization.series();
    const Subject subject{(choice.zones.empty() ? "" : choice.zones.front() + " ") + "in " +
                              format_duration(window_ns),
                          analysis::utilization_doubt(trial.reader, choice, utilization)};
    const analysis::Window worst = analysis::worst_windows(series, window_ns, 1).front();
    if (mmu) {
      Finding& finding = trial.hold(subject, *mmu, to_percent(worst.utilization));
      if (finding.message.empty()) finding.message = "worst at " + format_duration(worst.start_ns);
    }
    if (bounded) {
      trial.hold(subject, *bounded,
                 to_percent(analysis::bounded_utilization(series, window_ns, worst.utilization)));
    }
    for (const Limit& limit : percentiles) {
      const double share = static_cast<double>(1'000'000 - limit.parts_per_million) / 1e6;
      const std::vector<double> found =
          analysis::utilization_quantiles(series, window_ns, worst.utilization, {&share, 1});
      trial.hold(subject, limit, to_percent(found.front())).is_exact = false;
    }
  }

  void expect_measurable(const analysis::Utilization& utilization) const {
    if (!utilization.has_pauses()) {
      throw RequestError("the capture has no pauses; mark them with TL_PAUSE, or name a zone");
    }
    const auto holds_one = [&](const analysis::Series& one) {
      return one.length_ns() >= window_ns;
    };
    if (std::ranges::none_of(utilization.series(), holds_one)) {
      throw RequestError(
          fmt::format("the run or its range is shorter than {}", format_duration(window_ns)));
    }
    const auto loses = [](const analysis::Series& one) { return one.total_loss() > 0; };
    if (std::ranges::none_of(utilization.series(), loses)) {
      throw RequestError("no pause of its sources falls in its range");
    }
  }
};

analysis::UtilizationChoice read_sources(BudgetTable& table) {
  analysis::UtilizationChoice choice;
  if (const std::optional<std::string> zone = table.text("zone")) {
    choice.zones = {*zone};
    choice.kinds = {};
  }
  if (const std::optional<std::string> list = table.text("include")) {
    const auto kinds = parse_pause_kinds(*list);
    if (!kinds)
      table.fail(fmt::format("include: '{}' is not {}", *list, kPauseKindsText), "include");
    choice.kinds = *kinds;
    if (!choice.includes_any_kind() && choice.zones.empty()) {
      table.fail("include: none leaves no source; give a zone", "include");
    }
  }
  choice.is_per_processor = table.flag("per_proc");
  choice.processors = table.whole_number("processors");
  if (choice.processors == 0 || (choice.processors && choice.is_per_processor)) {
    table.fail("processors is 1 or more, and does not go with per_proc", "processors");
  }
  return choice;
}

}  // namespace

Budget read_utilization_budget(BudgetTable& table) {
  UtilizationBudget budget{read_sources(table),
                           table.text("thread"),
                           table.duration("window").value_or(0),
                           table.floor("mmu", Quantity::kShare),
                           table.floor("bounded", Quantity::kShare),
                           table.percentile_limits("", Quantity::kShare)};
  table.expect_no_other_keys();
  if (budget.window_ns <= 0)
    table.fail(R"([[utilization]] needs a window such as "10ms")", "window");
  const auto expect_share = [&](const std::optional<Limit>& limit) {
    if (limit && limit->value > 100) table.fail(limit->key + " is over 100%", limit->key);
  };
  expect_share(budget.mmu);
  expect_share(budget.bounded);
  for (Limit& limit : budget.percentiles) {
    limit.is_floor = true;
    expect_share(limit);
  }
  return budget;
}

}  // namespace tickline::reports
