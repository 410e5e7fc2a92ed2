#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "analysis/common/caveats.hpp"
#include "reports/common_options.hpp"
#include "reports/gates/check/budgets_file.hpp"
#include "reports/gates/check/check_output.hpp"
#include "reports/gates/check/junit_file.hpp"
#include "reports/gates/gate_reports.hpp"

namespace tickline::reports {
namespace {

constexpr const char* kDefaultBudgets = "tickline-budgets.toml";

std::string budgets_path(const Arguments& arguments) {
  if (const std::optional<std::string> given = arguments.text("budgets")) return *given;
  std::error_code unknown;
  if (std::filesystem::exists(kDefaultBudgets, unknown)) return kDefaultBudgets;
  throw UsageError(fmt::format("there is no {} here; name a file with --budgets", kDefaultBudgets));
}

std::vector<std::string> named_inputs(const Arguments& arguments) {
  std::vector<std::string> paths;
  for (const char* option : {"file", "budgets", "baseline"}) {
    std::ranges::move(arguments.texts(option), std::back_inserter(paths));
  }
  return paths;
}

Query prepare(const Arguments& arguments, const Style& style) {
  const std::optional<std::string> junit = arguments.text("junit");
  if (junit) {
    expect_no_input_at(*junit, named_inputs(arguments));
    begin_junit_file(*junit, arguments.has("force"));
  }
  const std::string path = budgets_path(arguments);
  const BudgetsFile budgets(
      path, {arguments.text("baseline"), arguments.duration("from"), arguments.duration("to")});
  const CheckOutput inputs{arguments.text("file").value_or(""), path, budgets.baseline_path()};
  if (junit) expect_no_input_at(*junit, {path, inputs.baseline_path.value_or("")});

  return [=](store::Reader& reader) -> Answer {
    CheckOutput output = inputs;
    output.warnings = analysis::caveats(reader, {budgets.range()});
    if (output.baseline_path) {
      style.read_baseline(*output.baseline_path, [&](store::Reader& baseline) {
        output.findings = reader.with_named_damage([&] { return budgets.hold(reader, &baseline); });
      });
    } else {
      output.findings = budgets.hold(reader, nullptr);
    }
    if (junit) finish_junit_file(*junit, check_junit(output));

    Answer answer{.body = style.json ? check_json(output)
                                     : check_text(output, arguments.has("all"), style.width),
                  .warnings = output.warnings,
                  .is_breach = output.count(Outcome::kBreach) > 0};
    const auto error = std::ranges::find(output.findings, Outcome::kError, &Finding::outcome);
    if (error != output.findings.end()) {
      answer.failure = fmt::format("{}:{}: {}", path, error->line, error->message);
    }
    return answer;
  };
}

}  // namespace

Report check_report() {
  using Kind = Option::Kind;
  return {
      .name = "check",
      .summary = "Hold a run against a file of budgets; the exit status is 1 on a breach",
      .examples =
          "  tickline check game.tickline\n"
          "  tickline check game.tickline --budgets ci/console.toml --junit out.xml --force\n"
          "  tickline check game.tickline --baseline main.tickline --from 2s --json\n"
          "\nA file of budgets (docs/gates.md has every key):\n"
          "  [[frame]]\n"
          "  p99 = \"16.6ms\"\n"
          "  [[zone]]\n"
          "  name = \"(physics)step\"\n"
          "  max = \"4ms\"",
      .options = {{Kind::kValue, "budgets", "FILE", "In TOML (default: tickline-budgets.toml)"},
                  {Kind::kValue, "baseline", "FILE", "In place of the one that the budgets name"},
                  {Kind::kValue, "junit", "FILE", "Also write the results as JUnit XML"},
                  {Kind::kFlag, "force", "", "Replace that file if it exists"},
                  {Kind::kFlag, "all", "", "List the passes, however many there are"},
                  kFromOption,
                  kToOption},
      .prepare = prepare,
      .has_route = false};
}

}  // namespace tickline::reports
