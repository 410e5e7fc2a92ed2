#include "cli/recording/flight_options.hpp"

#include <fmt/core.h>

#include "analysis/cycles/live.hpp"
#include "reports/text/units.hpp"

namespace tickline::cli {
namespace {

using reports::UsageError;

constexpr Nanos kSecondNs = 1'000'000'000;
constexpr Nanos kLongestNs = kSecondNs * 24 * 3600;
constexpr std::int64_t kDefaultBytes = 256 << 20;
constexpr std::int64_t kDefaultFiles = 20;

record::LoopJudge judge_loop(record::LoopCallbacks callbacks) {
  return analysis::judge_live(
      std::move(callbacks.touches_gap),
      [on_underrun = std::move(callbacks.on_underrun)](const analysis::Cycle& cycle) {
        if (cycle.kind != analysis::CycleClass::kUnderrun) return;
        on_underrun(cycle.working_pass().track, cycle.start_ns, cycle.duration_ns, cycle.period_ns);
      });
}

record::TriggerRules trigger_rules(const Arguments& arguments) {
  record::TriggerRules rules{.slow_transaction_ns = arguments.duration("slow-transaction"),
                             .judge_loop = judge_loop};
  if (rules.slow_transaction_ns.value_or(1) <= 0)
    arguments.reject("slow-transaction", "a time of more than 0");
  for (const std::string& text : arguments.texts("budget")) {
    const std::size_t equals = text.rfind('=');
    const Nanos budget_ns = reports::parse_duration(text.substr(equals + 1)).value_or(0);
    if (budget_ns <= 0) {
      throw UsageError(fmt::format(
          "--budget: '{}' is not a time of more than 0, such as 20ms or physics=4ms", text));
    }
    rules.frame_budgets_ns[equals == std::string::npos ? "" : text.substr(0, equals)] = budget_ns;
  }
  return rules;
}

}  // namespace

std::vector<Option> flight_options() {
  using Kind = Option::Kind;
  return {
      {Kind::kValue, "keep", "TIME",
       "Hold only this much, and save it at a late frame, an underrun, tl_trigger(), SIGUSR1, a "
       "crash and the exit"},
      {Kind::kValue, "keep-after", "TIME", "Also save this much after a trigger (default: 1s)"},
      {Kind::kValue, "keep-size", "SIZE", "The memory for what is held (default: 256MiB)"},
      {Kind::kValue, "keep-files", "N", "Past so many saved files, keep the worst (default: 20)"},
      {Kind::kValues, "budget", "[SET=]TIME",
       "With --keep: a longer frame is a trigger (default: the program's budget)"},
      {Kind::kValue, "slow-transaction", "TIME", "With --keep: a longer transaction is a trigger"}};
}

std::optional<record::FlightOptions> to_flight_options(const Arguments& arguments) {
  const std::optional<Nanos> keep_ns = arguments.duration("keep");
  if (!keep_ns) {
    for (const Option& option : flight_options()) {
      if (arguments.has(option.name))
        throw UsageError(fmt::format("--{} needs --keep", option.name));
    }
    return std::nullopt;
  }
  for (const char* other : {"view", "rotate-size", "rotate-every"}) {
    if (arguments.has(other))
      throw UsageError(fmt::format("--{} needs a capture that grows, and --keep has none", other));
  }
  if (*keep_ns < kSecondNs / 100 || *keep_ns > kLongestNs)
    arguments.reject("keep", "a time from 10ms to 24h, such as 10s");
  const Nanos after_ns = arguments.duration("keep-after").value_or(std::min(*keep_ns, kSecondNs));
  if (after_ns < 0 || after_ns > kLongestNs) arguments.reject("keep-after", "a time up to 24h");
  const std::int64_t bytes = arguments.size_bytes("keep-size").value_or(kDefaultBytes);
  if (bytes < 1 << 20) arguments.reject("keep-size", "a size of 1MiB or more");
  const std::int64_t files = arguments.count("keep-files").value_or(kDefaultFiles);
  if (files < 1) arguments.reject("keep-files", "a number of 1 or more");
  return record::FlightOptions{*keep_ns, after_ns, static_cast<std::size_t>(bytes),
                               static_cast<std::size_t>(files), trigger_rules(arguments)};
}

}  // namespace tickline::cli
