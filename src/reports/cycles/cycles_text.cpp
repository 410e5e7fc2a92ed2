#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/names.hpp"
#include "reports/cycles/cycles_output.hpp"
#include "reports/cycles/loop_request.hpp"
#include "reports/text/table.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::CycleClass;
using analysis::CycleRecord;
using analysis::LoopSummary;
using analysis::UnderrunCause;
using analysis::ViolationKind;

constexpr std::size_t kBarIndent = 4;
constexpr auto kLeft = Table::Align::kLeft;

// To the millisecond, so that it can be given to --from.
std::string time_text(Nanos time_ns) {
  return fmt::format("{:.3f} s", static_cast<double>(time_ns) / 1e9);
}

std::string load_text(std::int64_t ppm) {
  return format_share(ppm, 1'000'000);
}

std::string heading(const store::Catalog& catalog, const analysis::LoopSource& source,
                    const LoopSummary& summary) {
  std::string text = loop_title(catalog, source);
  if (summary.tracks.size() == 1)
    text += fmt::format(" on '{}'", catalog.display_name(*summary.tracks.begin()));
  if (summary.tracks.size() > 1) text += fmt::format(" on {} threads", summary.tracks.size());
  text = terminal_text(text);
  if (summary.period_ns == 0) return text + ": no period\n";
  text += ": period " + format_duration(summary.period_ns);
  if (source.is_period_median) return text + " (the median; --period sets it)\n";
  if (summary.does_period_vary) return text + " (the median; it varies)\n";
  if (summary.frame_count == 0) return text + "\n";
  return fmt::format("{} ({} at {} Hz)\n", text,
                     format_count(summary.frame_count, "frame", "frames"),
                     format_count(summary.sample_rate_hz));
}

std::string counts_text(const CycleRecord& record) {
  const auto counted = [&](CycleClass kind, const char* one, const char* many) {
    return format_count(record.count(kind), one, many);
  };
  std::string text = fmt::format("  {}, active for {}: {}, {}",
                                 format_count(record.times.count, "cycle", "cycles"),
                                 format_duration(record.times.total_ns),
                                 counted(CycleClass::kUnderrun, "underrun", "underruns"),
                                 counted(CycleClass::kOverrun, "overrun", "overruns"));
  if (record.reported_underruns > 0)
    text += "; the driver reported " + format_count(record.reported_underruns);
  text += fmt::format("\n  not classified: {}, {} in warm-up",
                      counted(CycleClass::kColdStart, "cold start", "cold starts"),
                      counted(CycleClass::kWarmUp, "cycle", "cycles"));
  if (record.count(CycleClass::kOffline) > 0)
    text +=
        fmt::format(", {} without a deadline", format_count(record.count(CycleClass::kOffline)));
  if (record.count(CycleClass::kUnknown) > 0) {
    text += fmt::format(", {} unknown ({}) where events are missing",
                        format_count(record.count(CycleClass::kUnknown)),
                        format_duration(record.unknown_ns));
  }
  if (record.split_cycles > 0) {
    text += fmt::format("\n  {} came as several calls in a row",
                        format_count(record.split_cycles, "cycle", "cycles"));
  }
  return text + "\n";
}

std::string spreads_text(const CycleRecord& record, const Style& style) {
  if (record.times.count == 0) return "";
  Table table({{"", kLeft}, {"mean"}, {"p50"}, {"p90"}, {"p99"}, {"p99.9"}, {"max"}});
  const auto add = [&](const char* title, const store::ZoneStats& values, auto text) {
    table.add_row({title, text(values.total_ns / values.count), text(values.percentile_ns(500)),
                   text(values.percentile_ns(900)), text(values.percentile_ns(990)),
                   text(values.percentile_ns(999)), text(values.max_ns)});
  };
  add("  cycle time", record.times, format_duration);
  add("  jitter", record.jitter, format_duration);
  if (record.load_ppm.count > 0) add("  load", record.load_ppm, load_text);
  return "\n" + table.render(style.width) +
         (record.load_ppm.count > 0 ? "" : "  The load needs TL_CYCLE_END.\n");
}

std::string histograms_text(const CycleRecord& record) {
  constexpr analysis::ByMeasure<const char*> kTitles{"Work (cycle time)", "Latency", "Warm-up"};
  std::string text;
  for (const analysis::LoopMeasure measure : analysis::kLoopMeasures) {
    const analysis::BinHistogram& histogram = record.histograms[measure];
    if (histogram.counts().cells().empty()) continue;
    text += fmt::format("\n{} in ms: {}\n{}", kTitles[measure], histogram.text(),
                        histogram.bars(kBarIndent));
    text.pop_back();  // The next section brings its own blank line.
  }
  return text;
}

// A table with a row for each kept item, under a title. Or nothing.
template <typename Item, typename Cells>
std::string list_text(std::string_view title, const analysis::Newest<Item>& items, Table table,
                      const Style& style, Cells cells) {
  if (items.total() == 0) return "";
  for (const Item& item : items.kept()) table.add_row(cells(item));
  std::string text = fmt::format("\n{}:\n{}", title, table.render(style.width));
  if (items.hidden() == 0) return text;
  return fmt::format("{}... and {}; --limit 0 shows all\n", text,
                     format_count(items.hidden(), "earlier one", "earlier ones"));
}

const char* verdict_text(const analysis::CycleEvent& event) {
  if (event.kind == CycleClass::kUnknown) return "unknown: events are missing";
  if (event.kind == CycleClass::kOverrun) return "overrun";
  if (event.cause == UnderrunCause::kRanLong) return "underrun: ran long";
  if (event.cause == UnderrunCause::kCalledLate) return "underrun: called late";
  return "underrun: long or late? TL_CYCLE_END would tell";
}

std::string events_text(const LoopSummary& summary, const Style& style) {
  return list_text(
             "Late, early and unknown cycles", summary.events,
             Table({{"index"}, {"start"}, {"cycle time"}, {"work"}, {"verdict", kLeft}}), style,
             [](const analysis::CycleEvent& event) -> std::vector<std::string> {
               return {std::to_string(event.index), time_text(event.start_ns),
                       format_duration(event.duration_ns),
                       event.work_ns ? format_duration(*event.work_ns) : "-", verdict_text(event)};
             }) +
         list_text("Underruns that the driver reported", summary.reported_underruns_ns,
                   Table({Table::Column{"time"}}), style,
                   [](Nanos time_ns) { return std::vector{time_text(time_ns)}; });
}

// "3.9|12 4|149,980", and "..." for what lies between the fullest bins and the last.
std::string jiffies_text(const analysis::SparseCounts& jiffies, Nanos jiffy_ns) {
  constexpr std::size_t kShownBins = 6;
  std::vector<analysis::SparseCounts::Cell> cells = jiffies.cells();
  const bool is_cut = cells.size() > kShownBins;
  if (is_cut) {
    std::stable_sort(cells.begin(), cells.end() - 1,
                     [](const auto& a, const auto& b) { return a.count > b.count; });
    cells.erase(cells.begin() + kShownBins - 1, cells.end() - 1);
    std::ranges::sort(cells, {}, &analysis::SparseCounts::Cell::index);
  }
  std::string text;
  for (const auto& cell : cells) {
    if (!text.empty()) text += is_cut && &cell == &cells.back() ? " ... " : " ";
    text += fmt::format("{}|{}", analysis::to_ms(cell.index * jiffy_ns), cell.count);
  }
  return text;
}

std::string wake_ups_text(const analysis::WakeUps& wake_ups, const Style& style) {
  const Table outliers({{"start"}, {"interval"}, {"since the last"}});
  const auto outlier_cells = [](const analysis::Outlier& outlier) {
    return std::vector{time_text(outlier.time_ns), format_duration(outlier.interval_ns),
                       format_duration(outlier.gap_ns)};
  };
  return list_text("Time between wake-ups", wake_ups.histograms,
                   Table({{"from"}, {"count"}, {"ms|count", kLeft}}), style,
                   [&](const analysis::WakeUpHistogram& histogram) {
                     return std::vector{time_text(histogram.start_ns),
                                        format_count(histogram.jiffies.total()),
                                        jiffies_text(histogram.jiffies, wake_ups.jiffy_ns)};
                   }) +
         list_text("Outliers among them", wake_ups.outliers, outliers, style, outlier_cells) +
         list_text("Peaks, where the rate of outliers changes", wake_ups.peaks, outliers, style,
                   outlier_cells);
}

}  // namespace

std::string place_text(const store::Catalog& catalog, const analysis::ViolationGroup& group) {
  std::string text;
  for (const SiteId site : group.worst_path)
    text +=
        (text.empty() ? "" : " > ") + analysis::full_name(catalog[site].path, catalog[site].name);
  return text;
}

std::string violations_text(const store::Catalog& catalog, const LoopSummary& summary,
                            const Style& style) {
  if (summary.violations.empty()) return "";
  Table table(
      {{"kind", kLeft}, {"name", kLeft}, {"count"}, {"total"}, {"worst"}, {"at"}, {"in", kLeft}});
  for (const analysis::ViolationGroup& group : summary.violations) {
    const analysis::Violation& worst = group.worst;
    const bool is_wait = worst.kind == ViolationKind::kLock || worst.kind == ViolationKind::kSleep;
    table.add_row(
        {kind_name(worst.kind), group.name.empty() ? "-" : group.name, format_count(group.count),
         is_wait ? format_duration(group.total_ns) : format_size(group.total_bytes),
         is_wait ? format_duration(worst.duration_ns) : format_size(worst.size_bytes),
         time_text(worst.start_ns), group.worst_path.empty() ? "-" : place_text(catalog, group)});
  }
  return fmt::format(
      "{}:\n{}",
      format_count(summary.violation_count(), "real-time violation", "real-time violations"),
      table.render(style.width));
}

std::string loop_text(const store::Catalog& catalog, const analysis::LoopSource& source,
                      const LoopSummary& summary, const Style& style) {
  const auto record_text = [&](const CycleRecord& record) {
    return counts_text(record) + spreads_text(record, style) + histograms_text(record);
  };
  std::string text = heading(catalog, source, summary) + record_text(summary.total) +
                     events_text(summary, style) + (summary.violations.empty() ? "" : "\n") +
                     violations_text(catalog, summary, style) +
                     wake_ups_text(summary.wake_ups, style);
  for (const CycleRecord& stretch : summary.stretches) {
    text += fmt::format("\nFrom {} to {}\n{}", time_text(stretch.range.from_ns),
                        time_text(stretch.range.to_ns), record_text(stretch));
  }
  return text;
}

}  // namespace tickline::reports
