#include "reports/gates/check/budgets_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "model/error.hpp"
#include "reports/gates/budgets/kinds.hpp"
#include "reports/gates/check/toml_file.hpp"

namespace tickline::reports {
namespace {

constexpr std::int64_t kFormatVersion = 1;

const BudgetKind& kind_of(const BudgetTable& table) {
  std::vector<std::string_view> names;
  for (const BudgetKind& kind : kBudgetKinds) {
    if (kind.name == table.kind()) return kind;
    names.push_back(kind.name);
  }
  table.fail(fmt::format("unknown kind of budget '{}'; there are [[{}]]", table.kind(),
                         fmt::join(names, "]], [[")));
}

TimeRange range_in(BudgetTable& table, TimeRange otherwise) {
  return {table.duration("from").value_or(otherwise.from_ns),
          table.duration("to").value_or(otherwise.to_ns)};
}

}  // namespace

BudgetsFile::BudgetsFile(const std::string& path, const BudgetOverrides& overrides) {
  std::vector<BudgetTable> tables = read_toml_tables(path);
  BudgetTable& top = tables.front();
  if (const auto version = top.whole_number("version"); version && *version != kFormatVersion) {
    top.fail(
        fmt::format("this tickline reads budgets of version {}, not {}", kFormatVersion, *version),
        "version");
  }
  if (const std::optional<std::string> baseline = top.text("baseline")) {
    baseline_path_ = std::filesystem::path(path).parent_path() / *baseline;
  }
  if (overrides.baseline_path) baseline_path_ = overrides.baseline_path;
  range_ = range_in(top, {});
  range_ = {overrides.from_ns.value_or(range_.from_ns), overrides.to_ns.value_or(range_.to_ns)};
  top.expect_no_other_keys();

  bool uses_baseline = false;
  for (BudgetTable& table : std::span(tables).subspan(1)) {
    const BudgetKind& kind = kind_of(table);
    const TimeRange range = range_in(table, range_);
    items_.push_back({table.kind(), table.line(), range, kind.read(table)});
    table.expect_no_other_keys();
    if (!table.has_limits()) table.fail(fmt::format("[[{}]] sets no limit", kind.name));
    if (range.from_ns >= range.to_ns) table.fail("from is not earlier than to", "from");
    if (kind.needs_baseline && !baseline_path_) {
      table.fail(fmt::format(
          R"([[{}]] needs baseline = "FILE" at the top of the file, or --baseline)", kind.name));
    }
    uses_baseline = uses_baseline || kind.needs_baseline;
  }
  if (items_.empty()) top.fail("the file has no budgets; begin one with [[frame]] or [[zone]]");
  if (baseline_path_ && !uses_baseline) {
    top.fail("there is a baseline, but no [[regression]] says what may change", "baseline");
  }
}

std::vector<Finding> BudgetsFile::hold(store::Reader& reader, store::Reader* baseline) const {
  std::vector<Finding> findings;
  for (const Item& item : items_) {
    Trial trial{reader, baseline, item.range};
    try {
      item.budget(trial);
    } catch (const RequestError& error) {
      trial.add_error("", error.what());
    }
    if (trial.findings.empty()) trial.add_error("", "the budget matches nothing");
    for (Finding& finding : trial.findings) {
      finding.kind = item.kind;
      if (finding.line == 0) finding.line = item.line;
    }
    std::ranges::stable_sort(trial.findings, {}, &Finding::line);
    std::ranges::move(trial.findings, std::back_inserter(findings));
  }
  return findings;
}

}  // namespace tickline::reports
