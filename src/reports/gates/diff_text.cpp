#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/gates/diff_output.hpp"
#include "reports/gates/quantity_text.hpp"
#include "reports/text/table.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"
#include "reports/transactions/transaction_reports.hpp"

namespace tickline::reports {
namespace {

using analysis::Change;
using analysis::DiffRow;
using analysis::DiffStatus;
using analysis::SeriesProfile;
using analysis::Verdict;

struct Section {
  const char* one;
  const char* many;
  const std::vector<DiffRow>& rows;
  const char* impact_title;  // None for counters.
  bool has_calls = false;

  std::string status_text(DiffStatus status) const {
    std::string text = status_name(status, impact_title == nullptr);
    std::replace(text.begin(), text.end(), '_', ' ');
    return text;
  }
};

std::string median_cell(const SeriesProfile* series) {
  if (series == nullptr) return "-";
  return quantity_text(series->percentiles[0].value.middle(), series->unit);
}

std::vector<std::string> cells_of(const Section& section, const DiffRow& row) {
  const bool has_both = row.before != nullptr && row.after != nullptr;
  std::vector<std::string> cells{
      series_title(*row.name),
      section.status_text(row.status) + (row.group_was_off ? " (group off)" : ""),
      median_cell(row.before), median_cell(row.after)};
  for (const Change& change : row.changes) cells.push_back(has_both ? change_cell(change) : "-");
  cells.push_back(has_both ? change_cell(row.mean) : "-");
  if (section.has_calls) cells.push_back(has_both ? change_cell(row.calls) : "-");
  if (section.impact_title != nullptr) {
    const Nanos impact_ns = rounded(row.impact_ns);
    cells.push_back((impact_ns > 0 ? "+" : "") + format_duration(impact_ns));
  }
  return cells;
}

std::string table_of(const Section& section, std::size_t rows, std::size_t width) {
  std::vector<Table::Column> columns{
      {section.one, Table::Align::kLeft}, {"status", Table::Align::kLeft}, {"p50 was"}, {"p50 is"}};
  for (const auto& percentile : analysis::kComparedPercentiles) columns.push_back({percentile.key});
  columns.push_back({"mean"});
  if (section.has_calls) columns.push_back({"calls"});
  if (section.impact_title != nullptr) columns.push_back({section.impact_title});
  Table table(columns);
  for (std::size_t i = 0; i < rows; ++i) table.add_row(cells_of(section, section.rows[i]));
  return table.render(width);
}

// "22 zones: 1 slower, 2 new, 19 same".
std::string tally_of(const Section& section) {
  std::map<DiffStatus, std::int64_t> counts;
  for (const DiffRow& row : section.rows) ++counts[row.status];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) {
    parts.push_back(format_count(count) + " " + section.status_text(status));
  }
  return fmt::format("{}: {}\n", format_count(std::ssize(section.rows), section.one, section.many),
                     fmt::join(parts, ", "));
}

}  // namespace

std::string change_cell(const Change& change) {
  if (change.verdict == Verdict::kSame) return "=";
  return change_text(change.share) + (change.is_sure() ? "" : "?");
}

std::string diff_text(const DiffOutput& output, bool shows_all, std::size_t width) {
  const analysis::Diff& diff = output.diff;
  std::string text = fmt::format("From {} ({}) to {} ({})\n", terminal_text(output.baseline.name),
                                 format_duration(output.baseline.profile.duration_ns),
                                 terminal_text(output.current.name),
                                 format_duration(output.current.profile.duration_ns));
  std::string tallies;
  bool has_table = false;
  for (const Section& section : {Section{"frame set", "frame sets", diff.frame_sets, "total"},
                                 Section{"zone", "zones", diff.zones, "self", true},
                                 Section{"counter", "counters", diff.counters, nullptr}}) {
    if (section.rows.empty()) continue;
    tallies += tally_of(section);
    const std::size_t listed = std::count_if(
        section.rows.begin(), section.rows.end(),
        [&](const DiffRow& row) { return shows_all || row.status != DiffStatus::kSame; });
    if (listed == 0) continue;
    has_table = true;
    text += "\n" + table_of(section, std::min(listed, output.limit), width);
    if (listed > output.limit) {
      const auto hidden = static_cast<std::int64_t>(listed - output.limit);
      text += fmt::format("... and {}; --limit 0 shows all\n",
                          format_count(hidden, "more row", "more rows"));
    }
  }
  const std::string transactions =
      output.transactions.empty()
          ? ""
          : "\n" + transaction_changes_text(output.transactions, output.limit, width);
  if (tallies.empty()) {
    return text + (transactions.empty() ? "No zones, frames, counters or transactions match.\n"
                                        : transactions);
  }
  text += "\n" + tallies;
  if (has_table) text += "= is within the threshold; ? may be noise.\n";
  if (diff.common_change && std::abs(*diff.common_change) > output.threshold / 2) {
    text += fmt::format(
        "The typical zone moved by {}, so the machine, its load or the build may differ.\n",
        change_text(diff.common_change));
  }
  return text + transactions;
}

}  // namespace tickline::reports
