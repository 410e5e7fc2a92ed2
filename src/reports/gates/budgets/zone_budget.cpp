#include <algorithm>
#include <set>

#include "analysis/check/missing_data.hpp"
#include "analysis/check/zone_rows.hpp"
#include "analysis/common/names.hpp"
#include "model/error.hpp"
#include "reports/gates/budgets/kinds.hpp"
#include "reports/gates/check/name_choice.hpp"
#include "reports/gates/check/spread_limits.hpp"

namespace tickline::reports {
namespace {

using analysis::SeriesName;
using Rows = std::vector<SpreadLimits::Row>;

// So many are read in the blink of an eye.
constexpr std::int64_t kZonesWorthAScan = 2'000'000;

std::vector<SeriesName> zone_names(const store::Catalog& catalog) {
  std::set<SeriesName> names;
  for (std::size_t site = raw(kUnknownSite) + 1; site < catalog.sites.size(); ++site) {
    names.insert(analysis::name_of(catalog.sites[site]));
  }
  return {names.begin(), names.end()};
}

struct ZoneBudget {
  NameChoice choice;
  std::optional<std::string> thread;
  SpreadLimits durations;
  std::optional<Limit> total;
  std::optional<Limit> self;
  std::optional<Limit> count;
  std::optional<Limit> min_count;
  std::optional<std::string> frame_set;
  SpreadLimits time_per_frame;
  SpreadLimits calls_per_frame;

  bool has_per_frame() const { return !time_per_frame.is_empty() || !calls_per_frame.is_empty(); }

  void operator()(Trial& trial) const {
    const store::Catalog& catalog = trial.reader.catalog();
    const std::vector<SeriesName> names = choice.among(zone_names(catalog), catalog);
    store::Selection selection{trial.range};
    if (thread) selection.tracks = analysis::tracks_named(catalog, {*thread});
    // Any thread may have lost the marks of frames.
    const std::string lost = analysis::lost_events(
        trial.reader, has_per_frame() ? store::Selection{trial.range} : selection);

    const analysis::ZoneRows zones(trial.reader, selection, names);
    const std::vector<store::ZoneStats> stats = zones.stats();
    Rows rows;
    for (std::size_t row = 0; row < names.size(); ++row) {
      rows.push_back(
          {subject_of(names[row], catalog, lost), analysis::Distribution::of(stats[row])});
      if (stats[row].count == 0) continue;
      const Subject& subject = rows.back().subject;
      trial.hold_if_set(subject, total, stats[row].total_ns);
      trial.hold_if_set(subject, self, stats[row].self_ns);
      trial.hold_if_set(subject, count, stats[row].count);
      trial.hold_if_set(subject, min_count, stats[row].count);
    }
    durations.hold(
        trial, rows, [&](const analysis::VisitRowValue& visit) { zones.scan(visit); },
        catalog.info.zones <= kZonesWorthAScan ? SpreadLimits::Exactness::kAlways
                                               : SpreadLimits::Exactness::kNearALimit);
    if (durations.max) hold_unfinished(trial, zones, rows);
    if (has_per_frame()) hold_per_frame(trial, zones, rows);
    if (trial.findings.empty()) choice.fail_as_idle();
    if (const std::string unseen = choice.unseen_groups(catalog); !unseen.empty()) {
      trial.add_error(choice.pattern, unseen);
    }
  }

  // A zone that hung is in no statistic, and must not pass for that.
  void hold_unfinished(Trial& trial, const analysis::ZoneRows& zones, const Rows& rows) const {
    const std::vector<Nanos> longest_ns = zones.longest_unfinished_ns();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto seen_ns = static_cast<double>(longest_ns[row]);
      if (durations.max->allows(seen_ns)) continue;
      Finding& finding = trial.hold(rows[row].subject, *durations.max, seen_ns);
      finding.subject += ", unfinished";
      finding.is_exact = false;
    }
  }

  FrameSetId chosen_frame_set(const store::Catalog& catalog) const {
    if (catalog.frame_sets.empty()) {
      throw RequestError("the capture has no frames, which a limit per frame needs");
    }
    if (!frame_set) return FrameSetId{0};
    const auto sets = analysis::frame_sets_by_name(catalog);
    return sets.at(NameChoice{"frame set", *frame_set}.among(sets, catalog).front()).front();
  }

  void hold_per_frame(Trial& trial, const analysis::ZoneRows& zones, const Rows& rows) const {
    const analysis::FrameWindow window = analysis::frame_window(
        trial.reader, chosen_frame_set(trial.reader.catalog()), {trial.range});
    if (window.frames.empty()) throw RequestError("no frame starts in the range");
    const std::size_t findings_before = trial.findings.size();
    zones.by_frame(window, [&](std::size_t row, std::span<const store::Totals> frames) {
      if (std::ranges::all_of(frames, [](const auto& frame) { return frame.count == 0; })) return;
      const auto hold = [&](const SpreadLimits& limits, std::int64_t store::Totals::*member) {
        limits.hold(trial, rows[row].subject, [&](const auto& visit) {
          for (const store::Totals& frame : frames) visit(static_cast<double>(frame.*member));
        });
      };
      hold(time_per_frame, &store::Totals::total_ns);
      hold(calls_per_frame, &store::Totals::count);
    });
    if (trial.findings.size() == findings_before) {
      throw RequestError("no zone that matches '" + choice.pattern + "' starts inside a frame");
    }
  }
};

}  // namespace

Budget read_zone_budget(BudgetTable& table) {
  const std::optional<std::string> name = table.text("name");
  ZoneBudget budget{{"zone", name.value_or("*"), table.text("group")},
                    table.text("thread"),
                    SpreadLimits::read(table, Quantity::kDuration),
                    table.limit("total", Quantity::kDuration),
                    table.limit("self", Quantity::kDuration),
                    table.limit("count", Quantity::kCount),
                    table.floor("min_count", Quantity::kCount),
                    table.text("frame_set"),
                    SpreadLimits::read(table, Quantity::kDuration, "time_per_frame_"),
                    SpreadLimits::read(table, Quantity::kNumber, "calls_per_frame_")};
  table.expect_no_other_keys();
  if (!name && !budget.choice.group) table.fail(R"([[zone]] needs a name; "*" is every zone)");
  if (budget.frame_set && !budget.has_per_frame()) {
    table.fail("frame_set has no effect without a limit per frame", "frame_set");
  }
  return budget;
}

}  // namespace tickline::reports
