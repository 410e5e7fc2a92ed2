#include <fmt/format.h>

#include "model/step_words.hpp"
#include "reports/gates/diff_output.hpp"
#include "reports/text/table.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"
#include "reports/transactions/groups_output.hpp"
#include "reports/transactions/transaction_reports.hpp"
#include "reports/transactions/words.hpp"

namespace tickline::reports {
namespace {

using analysis::GroupChange;
using analysis::kDelayPercentiles;
using analysis::PartChange;
using analysis::TransactionGroup;

constexpr Table::Align kLeft = Table::Align::kLeft;
constexpr std::size_t kPartsInText = 5;

void write_side(JsonWriter& json, std::string_view key, const TransactionGroup* group) {
  json.key(key);
  if (group == nullptr) {
    json.value(nullptr);
    return;
  }
  write_summary(json.begin_object(), *group);
  json.end_object();
}

std::string count_cell(const TransactionGroup* group) {
  if (group == nullptr) return "-";
  const std::int64_t others = std::ssize(group->rows) - std::ssize(group->measured());
  return format_count(std::ssize(group->measured())) +
         (others > 0 ? "+" + format_count(others) : "");
}

std::string median_cell(const TransactionGroup* group) {
  if (group == nullptr || group->measured_count == 0) return "-";
  return format_duration(analysis::percentile_ns(*group, 50));
}

std::string parts_text(const GroupChange& row, std::size_t width) {
  Table table({{"step", kLeft},
               {"service", kLeft},
               {"category", kLeft},
               {"mean was"},
               {"mean is"},
               {"change"}});
  for (const PartChange& part : at_most(kPartsInText, row.parts)) {
    table.add_row({name_text(part.label), part.label.service, category_name(part.category),
                   format_duration(part.before_ns), format_duration(part.after_ns),
                   signed_duration(part.change_ns())});
  }
  return fmt::format("\nWhat changed on the critical path of {}:\n{}",
                     terminal_text(name_text(*row.label)), table.render(width));
}

}  // namespace

void write_transaction_changes(JsonWriter& json, std::span<const GroupChange> changes,
                               std::size_t limit) {
  json.objects(
      "transactions", changes.first(std::min(limit, changes.size())), [&](const GroupChange& row) {
        write_name(json, *row.label);
        json.field("status", status_name(row.status, false));
        write_side(json, "baseline", row.before);
        write_side(json, "current", row.after);
        json.objects("parts", at_most(limit, row.parts), [&](const PartChange& part) {
          write_label(json, part.label);
          json.field("category", category_name(part.category)).field("baseline_ns", part.before_ns);
          json.field("current_ns", part.after_ns).field("change_ns", part.change_ns());
        });
        json.key("changes");
        if (!row.has_both()) {
          json.value(nullptr);
          return;
        }
        json.begin_object();
        for (std::size_t i = 0; i < row.changes.size(); ++i) {
          write_change(json, fmt::format("p{}", kDelayPercentiles[i]), row.changes[i]);
        }
        json.end_object();
      });
}

std::string transaction_changes_text(std::span<const GroupChange> changes, std::size_t limit,
                                     std::size_t width) {
  Table table({{"transaction", kLeft},
               {"status", kLeft},
               {"count was"},
               {"count is"},
               {"p50 was"},
               {"p50 is"},
               {"p50"},
               {"p90"},
               {"p99"}});
  std::string details;
  for (const GroupChange& row : changes.first(std::min(limit, changes.size()))) {
    std::vector<std::string> cells{name_text(*row.label),   status_name(row.status, false),
                                   count_cell(row.before),  count_cell(row.after),
                                   median_cell(row.before), median_cell(row.after)};
    for (const analysis::Change& change : row.changes)
      cells.push_back(row.has_both() ? change_cell(change) : "-");
    table.add_row(cells);
    if (row.status <= analysis::DiffStatus::kMixed) details += parts_text(row, width);
  }
  std::string text = table.render(width);
  if (changes.size() > limit)
    text += fmt::format("... and {} more; --limit 0 shows all\n", changes.size() - limit);
  return text + "= is within the threshold; ? may be noise; counts are measured + others.\n" +
         details;
}

}  // namespace tickline::reports
