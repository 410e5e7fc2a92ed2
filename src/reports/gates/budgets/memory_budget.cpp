#include <algorithm>
#include <cmath>

#include "analysis/check/missing_data.hpp"
#include "reports/gates/budgets/kinds.hpp"
#include "reports/gates/check/name_choice.hpp"
#include "reports/gates/quantity_text.hpp"
#include "store/read/events.hpp"

namespace tickline::reports {
namespace {

struct Usage {
  std::int64_t first_bytes = 0;  // As the range begins.
  std::int64_t peak_bytes = 0;
  std::int64_t last_bytes = 0;
};

std::optional<Usage> usage_of(store::Reader& reader, PlotId plot, TimeRange range) {
  if (range.from_ns > reader.info().duration_ns) return std::nullopt;
  std::optional<Usage> usage;
  Nanos first_ns = INT64_MIN;
  Nanos last_ns = INT64_MIN;
  store::for_each_sample(reader, plot, {INT64_MIN, range.to_ns}, [&](Nanos time_ns, Number value) {
    if (!std::isfinite(analysis::to_double(value))) return;
    const std::int64_t bytes = rounded(analysis::to_double(value));
    if (!usage) usage.emplace();
    if (time_ns >= range.from_ns) {
      usage->peak_bytes = std::max(usage->peak_bytes, bytes);
    } else if (time_ns >= first_ns) {
      first_ns = time_ns;
      usage->first_bytes = bytes;
    }
    if (time_ns >= last_ns) {
      last_ns = time_ns;
      usage->last_bytes = bytes;
    }
  });
  if (usage) usage->peak_bytes = std::max(usage->peak_bytes, usage->first_bytes);
  return usage;
}

struct MemoryBudget {
  NameChoice choice;
  std::optional<Limit> peak;
  std::optional<Limit> at_end;
  std::optional<Limit> growth;

  void operator()(Trial& trial) const {
    const store::Catalog& catalog = trial.reader.catalog();
    auto plots = analysis::plots_by_name(catalog);
    std::erase_if(plots, [&](const auto& named) {
      return catalog[named.second.front()].unit != PlotUnit::kBytes;
    });
    // What is in use depends on all that came before.
    const std::string lost = analysis::lost_events(trial.reader, {{INT64_MIN, trial.range.to_ns}});
    for (const analysis::SeriesName& name : choice.among(plots, catalog)) {
      const std::vector<PlotId>& ids = plots.at(name);
      for (const PlotId plot : ids) {
        const std::optional<Usage> usage = usage_of(trial.reader, plot, trial.range);
        if (!usage) continue;
        Subject subject = subject_of(name, catalog, lost);
        if (ids.size() > 1) subject.title += " of " + catalog.display_name(catalog[plot].process);
        trial.hold_if_set(subject, peak, usage->peak_bytes);
        trial.hold_if_set(subject, at_end, usage->last_bytes);
        trial.hold_if_set(subject, growth,
                          saturating_subtract(usage->last_bytes, usage->first_bytes));
      }
    }
    if (trial.findings.empty()) choice.fail_as_idle();
    if (const std::string unseen = choice.unseen_groups(catalog); !unseen.empty()) {
      trial.add_error(choice.pattern, unseen);
    }
  }
};

}  // namespace

Budget read_memory_budget(BudgetTable& table) {
  const std::optional<std::string> name = table.text("name");
  MemoryBudget budget{{"pool or memory stat", name.value_or(""), table.text("group")},
                      table.limit("peak", Quantity::kSize),
                      table.limit("at_end", Quantity::kSize),
                      table.limit("growth", Quantity::kSize)};
  table.expect_no_other_keys();
  if (!name) table.fail("[[memory]] needs a name");
  return budget;
}

}  // namespace tickline::reports
