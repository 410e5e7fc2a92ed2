#include <fmt/core.h>

#include <cmath>

#include "analysis/common/names.hpp"
#include "reports/text/table.hpp"
#include "reports/text/units.hpp"
#include "reports/utilization/mmu_answer.hpp"

namespace tickline::reports {
namespace {

using analysis::kPauseSourceNames;
using analysis::kPauseSources;
using analysis::PauseSource;

constexpr auto kLeft = Table::Align::kLeft;
constexpr double kLongestBar = 40;

// Only nothing is shown as 0%, and only everything as 100%.
std::string percent(double share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share > 0.9995) return ">99.9%";
  return fmt::format("{:.1f}%", 100 * share);
}

std::string estimate_text(const analysis::BandedValue& estimate, bool is_rough) {
  if (!is_rough) return percent(estimate.value);
  return fmt::format("{} ({} to {})", percent(estimate.value), percent(estimate.low),
                     percent(estimate.high));
}

std::string summary_text(const MmuAnswer& answer, std::size_t width) {
  const analysis::UtilizationChoice& choice = answer.request.choice;
  Table table({{"source", kLeft}, {"pauses"}, {"total"}, {"longest"}, {"", kLeft}});
  bool has_rows = false;
  for (std::size_t source = 0; source < kPauseSources; ++source) {
    const analysis::SourceTotal& total = answer.utilization.pauses().totals.at(source);
    if (total.count == 0) continue;
    has_rows = true;
    table.add_row(
        {kPauseSourceNames.at(source), format_count(total.count), format_duration(total.total_ns),
         format_duration(total.max_ns),
         choice.includes(static_cast<PauseSource>(source)) ? "" : "left out; see --include"});
  }
  const store::Life span = answer.span();
  return fmt::format("The application had {} of {} over {}.{}\n\n{}",
                     percent(answer.utilization.mean()),
                     format_count(answer.processors(), "processor", "processors"),
                     format_duration(span.last_ns - span.first_ns),
                     choice.is_per_processor ? " Each is taken by itself." : "",
                     has_rows ? table.render(width) : "No pause falls in the selection.\n");
}

std::string table_text(const MmuAnswer& answer, std::size_t width) {
  const analysis::CurveRequest& request = answer.request.curve;
  const bool is_rough = request.samples > 0;
  std::vector<Table::Column> columns{{"window"}, {"minimum"}};
  if (request.wants_bounded) columns.push_back({"bounded"});
  for (std::size_t index = 0; index < request.shares.size(); ++index) {
    columns.push_back({kPercentiles.at(index).title});
  }
  Table table(columns);
  for (const analysis::CurvePoint& point : answer.table) {
    std::vector cells{format_duration(point.window_ns), estimate_text(point.mmu, is_rough)};
    if (point.bounded) cells.push_back(percent(*point.bounded));
    for (const auto& quantile : point.quantiles) cells.push_back(estimate_text(quantile, is_rough));
    table.add_row(cells);
  }
  if (!is_rough) return table.render(width);
  return fmt::format("{}Rough, from {} of each size. The minimum is within its band{}.\n",
                     table.render(width),
                     format_count(static_cast<std::int64_t>(request.samples), "window", "windows"),
                     request.shares.empty() ? "" : "; a percentile is, with 95% confidence");
}

std::string pause_text(const store::Catalog& catalog, const analysis::PauseInterval& pause) {
  const Site& site = catalog[pause.site];
  return fmt::format("{} for {}", analysis::full_name(site.path, site.name),
                     format_duration(pause.end_ns - pause.start_ns));
}

std::string worst_text(const MmuAnswer& answer, const SizeDetails& details, std::size_t width) {
  const bool has_places = answer.utilization.series().size() > 1;
  std::vector<Table::Column> columns{{"start"}, {"left"}};
  std::vector<std::size_t> sources;
  for (std::size_t source = 0; source < kPauseSources; ++source) {
    const auto takes = [&](const auto& worst) { return worst.causes.shares.at(source) > 0; };
    if (std::ranges::none_of(details.worst, takes)) continue;
    sources.push_back(source);
    columns.push_back({kPauseSourceNames.at(source)});
  }
  if (has_places) columns.push_back({"on", kLeft});
  columns.push_back({"main pause", kLeft});
  Table table(columns);
  for (const auto& [window, causes] : details.worst) {
    // In full, so that it can be given to --from.
    std::vector cells{
        fmt::format("{}.{:09}s", window.start_ns / 1'000'000'000, window.start_ns % 1'000'000'000),
        percent(window.utilization)};
    for (const std::size_t source : sources) cells.push_back(percent(causes.shares.at(source)));
    if (has_places) cells.push_back(answer.place_of(window));
    cells.push_back(causes.main_pause ? pause_text(answer.catalog, *causes.main_pause) : "");
    table.add_row(cells);
  }
  return fmt::format("The worst windows of {}, and what each source took:\n{}",
                     format_duration(details.point.window_ns), table.render(width));
}

std::string distribution_text(const SizeDetails& details) {
  std::string text =
      fmt::format("All windows of {}: minimum {}", format_duration(details.point.window_ns),
                  percent(details.point.mmu.value));
  for (std::size_t index = 0; index < details.point.quantiles.size(); ++index) {
    text +=
        fmt::format("   {} {}", index < kPercentiles.size() ? kPercentiles.at(index).title : "p50",
                    percent(details.point.quantiles[index].value));
  }
  text += "\n";
  const double fullest =
      std::ranges::max(details.histogram, {}, &analysis::UtilizationBucket::share).share;
  for (const analysis::UtilizationBucket& bucket : details.histogram) {
    // Rounded up, so that the rare windows show.
    const auto length = static_cast<std::size_t>(std::ceil(bucket.share / fullest * kLongestBar));
    text += fmt::format("  {:>6} - {:>6}  {:>6}{}\n", percent(bucket.low), percent(bucket.high),
                        percent(bucket.share), length == 0 ? "" : "  " + std::string(length, '#'));
  }
  return text;
}

// Threads that are never paused, such as idle ones, hide how long the others wait.
bool is_softened(const MmuAnswer& answer) {
  analysis::Level deepest = 0;
  for (const analysis::Series& one : answer.utilization.series()) {
    deepest = std::max(deepest, one.peak().level);
  }
  return deepest > 0 && deepest < analysis::kFullLevel;
}

}  // namespace

std::string mmu_text(const MmuAnswer& answer, std::size_t width) {
  if (!answer.utilization.has_pauses()) {
    if (!answer.request.choice.zones.empty())
      return "The selection has no finished zone of that name.\n";
    return "The capture has no pauses. Mark them with TL_PAUSE, or take any zone with --zone.\n";
  }
  if (answer.utilization.series().empty()) {
    return fmt::format(
        "The selection holds no time of a process with pauses; the capture ends at {}.\n",
        format_duration(answer.catalog.info.duration_ns));
  }
  std::string text = summary_text(answer, width) + "\n";
  if (answer.request.windows_ns.empty() && answer.curve.size() > 1) {
    text += curve_chart(answer.curve, width) + "\n";
  }
  text += table_text(answer, width);
  if (is_softened(answer)) {
    text += "No pause takes every processor; --per-proc or --thread shows what one of them gets.\n";
  }
  if (!answer.details) return text + "\n--worst TIME lists the worst windows of a size.\n";
  if (answer.details->worst.empty()) return text;
  return text + "\n" + worst_text(answer, *answer.details, width) + "\n" +
         distribution_text(*answer.details);
}

}  // namespace tickline::reports
