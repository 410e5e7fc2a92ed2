#include <algorithm>

#include "analysis/check/missing_data.hpp"
#include "analysis/common/names.hpp"
#include "reports/gates/budgets/kinds.hpp"
#include "reports/gates/check/name_choice.hpp"
#include "store/read/activity.hpp"

namespace tickline::reports {
namespace {

struct LockUse {
  std::int64_t waits = 0;
  Nanos total_wait_ns = 0;
  Nanos max_wait_ns = 0;
  Nanos max_hold_ns = 0;

  void add(const LockEvent& event) {
    const Nanos duration_ns = saturating_subtract(event.end_ns, event.start_ns);
    if (event.action == LockAction::kHold) max_hold_ns = std::max(max_hold_ns, duration_ns);
    if (!event.is_wait()) return;
    ++waits;
    total_wait_ns = saturating_add(total_wait_ns, duration_ns);
    max_wait_ns = std::max(max_wait_ns, duration_ns);
  }
};

struct LockBudget {
  NameChoice choice;
  std::optional<std::string> thread;
  std::optional<Limit> waits;
  std::optional<Limit> wait_total;
  std::optional<Limit> wait_max;
  std::optional<Limit> hold_max;

  void operator()(Trial& trial) const {
    const store::Catalog& catalog = trial.reader.catalog();
    store::Selection selection{trial.range};
    if (thread) selection.tracks = analysis::tracks_named(catalog, {*thread});

    std::map<analysis::SeriesName, std::optional<LockUse>> by_name;
    std::vector<std::optional<LockUse>*> by_id;
    for (const Lock& lock : catalog.locks) {
      // Waiting on a condition is what an idle thread does, so only its own name chooses one.
      const bool is_left_out = lock.is_condition && choice.has_wildcard();
      by_id.push_back(is_left_out ? nullptr : &by_name[{lock.name, lock.path}]);
    }
    const std::vector<analysis::SeriesName> names = choice.among(by_name, catalog);
    for (std::uint32_t track = 0; track < catalog.tracks.size(); ++track) {
      if (!selection.has(TrackId{track})) continue;
      store::for_each_lock_event(trial.reader, TrackId{track}, trial.range,
                                 [&](const LockEvent& event) {
                                   std::optional<LockUse>* use = by_id[raw(event.lock)];
                                   if (use == nullptr || !trial.range.contains(event.start_ns))
                                     return;
                                   (*use ? **use : use->emplace()).add(event);
                                 });
    }

    const std::string lost = analysis::lost_events(trial.reader, selection);
    for (const analysis::SeriesName& name : names) {
      const std::optional<LockUse>& use = by_name.at(name);
      if (!use) continue;
      const Subject subject = subject_of(name, catalog, lost);
      trial.hold_if_set(subject, waits, use->waits);
      trial.hold_if_set(subject, wait_total, use->total_wait_ns);
      trial.hold_if_set(subject, wait_max, use->max_wait_ns);
      trial.hold_if_set(subject, hold_max, use->max_hold_ns);
    }
    if (trial.findings.empty()) choice.fail_as_idle();
  }
};

}  // namespace

Budget read_lock_budget(BudgetTable& table) {
  const std::optional<std::string> name = table.text("name");
  LockBudget budget{{"lock", name.value_or("")},
                    table.text("thread"),
                    table.limit("waits", Quantity::kCount),
                    table.limit("wait_total", Quantity::kDuration),
                    table.limit("wait_max", Quantity::kDuration),
                    table.limit("hold_max", Quantity::kDuration)};
  table.expect_no_other_keys();
  if (!name) table.fail(R"([[lock]] needs a name; "*" is every lock)");
  return budget;
}

}  // namespace tickline::reports
