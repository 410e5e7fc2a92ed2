#include "reports/gates/check/check_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "model/words.hpp"
#include "reports/gates/quantity_text.hpp"
#include "reports/json_writer.hpp"
#include "reports/text/table.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

// With more, the passes would bury the rest.
constexpr std::int64_t kPassesToList = 40;

const char* outcome_name(Outcome outcome) {
  return std::array{"skipped", "pass", "breach", "error"}.at(raw(outcome));
}

std::string table_text(const CheckOutput& output, bool lists_passes, std::size_t width) {
  constexpr auto kLeft = Table::Align::kLeft;
  Table table(
      {{"result", kLeft}, {"budget", kLeft}, {"key", kLeft}, {"value"}, {"limit"}, {"", kLeft}});
  bool has_rows = false;
  for (const Finding& finding : output.findings) {
    if (finding.outcome == Outcome::kPass && !lists_passes) continue;
    if (finding.outcome == Outcome::kError && !finding.limit) continue;
    has_rows = true;
    table.add_row({std::array{"skipped", "ok", "BREACH", "ERROR"}.at(raw(finding.outcome)),
                   finding.kind + " " + finding.subject, finding.limit ? finding.limit->key : "-",
                   finding.limit ? value_text(finding) : "-",
                   finding.limit ? limit_text(*finding.limit) : "-",
                   finding.outcome == Outcome::kError ? "" : finding.message});
  }
  return has_rows ? table.render(width) + "\n" : "";
}

// A cause that spoils many findings is told once.
std::string errors_text(const CheckOutput& output) {
  std::string text;
  std::set<std::string_view> told;
  for (const Finding& finding : output.findings) {
    if (finding.outcome != Outcome::kError) continue;
    if (!told.insert(finding.message).second && finding.limit) continue;
    text += terminal_text(
        fmt::format("{}:{}: error: {}", output.budgets_path, finding.line, finding.message));
    text += '\n';
  }
  return text;
}

void write_finding(JsonWriter& json, const Finding& finding) {
  json.field("status", outcome_name(finding.outcome)).field("kind", finding.kind);
  json.field("name", finding.subject).field("line", finding.line);
  if (finding.limit) {
    const Limit& limit = *finding.limit;
    json.field("key", limit.key).field("unit", unit_name(limit.unit));
    if (limit.unit == PlotUnit::kNanoseconds) {
      json.field("value_ns", rounded(finding.value)).field("limit_ns", rounded(limit.value));
    }
    json.field("value", finding.value).field("limit", limit.value);
    json.field("bound", limit.is_floor ? "at_least" : "at_most").field("exact", finding.is_exact);
  }
  json.field("message", finding.message);
}

}  // namespace

std::int64_t CheckOutput::count(Outcome outcome) const {
  return std::ranges::count(findings, outcome, &Finding::outcome);
}

std::string value_text(const Finding& finding) {
  const Limit& limit = finding.limit.value();
  if (!std::isfinite(finding.value)) return change_text(std::nullopt);
  const std::string text = quantity_text(finding.value, limit.unit);
  if (finding.value == limit.value || text != quantity_text(limit.value, limit.unit)) {
    return (finding.is_exact ? "" : "~") + text;
  }
  if (limit.unit == PlotUnit::kNanoseconds) return format_count(rounded(finding.value)) + " ns";
  if (limit.unit == PlotUnit::kBytes) return format_count(rounded(finding.value)) + " B";
  return fmt::format("{:.10g}{}", finding.value, limit.unit == PlotUnit::kPercent ? "%" : "");
}

std::string limit_text(const Limit& limit) {
  return (limit.is_floor ? ">= " : "<= ") + quantity_text(limit.value, limit.unit);
}

std::string check_text(const CheckOutput& output, bool shows_all, std::size_t width) {
  const std::int64_t passes = output.count(Outcome::kPass);
  const std::int64_t skips = output.count(Outcome::kSkipped);
  const bool lists_passes = shows_all || passes <= kPassesToList;
  return table_text(output, lists_passes, width) + errors_text(output) +
         fmt::format("{} passed{}, {} breached, {}{}\n", format_count(passes),
                     lists_passes ? "" : " (--all lists them)",
                     format_count(output.count(Outcome::kBreach)),
                     format_count(output.count(Outcome::kError), "error", "errors"),
                     skips > 0 ? ", " + format_count(skips) + " skipped" : "");
}

std::string check_json(const CheckOutput& output) {
  Outcome worst = Outcome::kPass;
  for (const Finding& finding : output.findings) worst = std::max(worst, finding.outcome);
  JsonWriter json;
  json.begin_object().field("status", outcome_name(worst));
  json.field("budgets", output.budgets_path).field("baseline", output.baseline_path);
  json.field("passed", output.count(Outcome::kPass));
  json.field("breached", output.count(Outcome::kBreach));
  json.field("errors", output.count(Outcome::kError));
  json.field("skipped", output.count(Outcome::kSkipped));
  json.objects("results", output.findings,
               [&](const Finding& finding) { write_finding(json, finding); });
  return json.warnings(output.warnings).end_object().take();
}

}  // namespace tickline::reports
