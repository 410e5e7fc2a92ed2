#include "reports/utilization/mmu_request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/snapshot.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using Kind = Option::Kind;

constexpr std::int64_t kWorstWindows = 10;
constexpr std::int64_t kMaxWorstWindows = 1000;
constexpr std::size_t kSizesOverHttp = 1000;
constexpr std::int64_t kRoughSamples = 1000;
constexpr std::int64_t kMaxSamples = 1'000'000;

std::vector<std::string_view> split_at_commas(std::string_view list) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    std::string_view word = list.substr(start, end - start);
    while (word.starts_with(' ')) word.remove_prefix(1);
    while (word.ends_with(' ')) word.remove_suffix(1);
    words.push_back(word);
    start = end + 1;
  }
  return words;
}

std::vector<Nanos> parse_windows(const Arguments& arguments) {
  std::vector<Nanos> windows_ns;
  for (const std::string& list : arguments.texts("windows")) {
    for (const std::string_view word : split_at_commas(list)) {
      const std::optional<Nanos> window_ns = parse_duration(word);
      if (!window_ns) {
        throw UsageError(fmt::format("--windows: '{}' is not a time such as 250us or 10ms", word));
      }
      windows_ns.push_back(*window_ns);
    }
  }
  return windows_ns;
}

analysis::UtilizationChoice parse_choice(const Arguments& arguments) {
  analysis::UtilizationChoice choice{.zones = arguments.texts("zone"),
                                     .is_per_processor = arguments.has("per-proc"),
                                     .processors = arguments.count("processors")};
  if (const std::optional<std::string> list = arguments.text("include")) {
    const auto kinds = parse_pause_kinds(*list);
    if (!kinds) arguments.reject("include", kPauseKindsText);
    choice.kinds = *kinds;
  } else if (!choice.zones.empty()) {
    choice.kinds = {};
  }
  if (!choice.includes_any_kind() && choice.zones.empty()) {
    throw UsageError("--include none leaves no source; give a --zone");
  }
  if (choice.processors == 0) arguments.reject("processors", "a whole number of 1 or more");
  if (choice.processors && choice.is_per_processor) {
    throw UsageError("--processors means nothing with --per-proc, which takes each by itself");
  }
  return choice;
}

analysis::CurveRequest parse_curve(const Arguments& arguments) {
  analysis::CurveRequest curve{.wants_bounded = arguments.has("bounded")};
  if (arguments.has("percentiles")) {
    for (const Percentile& percentile : kPercentiles) curve.shares.push_back(percentile.share);
  }
  if (arguments.has("rough") || arguments.has("rough-windows")) {
    const std::int64_t samples = arguments.count("rough-windows").value_or(kRoughSamples);
    if (samples == 0 || samples > kMaxSamples)
      arguments.reject("rough-windows", "from 1 to 1000000");
    if (curve.wants_bounded) throw UsageError("--bounded needs the exact curve, not a rough one");
    curve.samples = static_cast<std::size_t>(samples);
  }
  return curve;
}

std::string key_of(const Arguments& arguments, std::initializer_list<std::string_view> names) {
  std::string key;
  for (const std::string_view name : names) {
    for (const std::string& text : arguments.texts(name)) {
      key += fmt::format("{} {} {}", name, text.size(), text);
    }
  }
  return key;
}

}  // namespace

std::optional<std::array<bool, analysis::kPauseKinds>> parse_pause_kinds(std::string_view list) {
  std::array<bool, analysis::kPauseKinds> kinds{};
  if (list == "none") return kinds;
  const auto names = std::span(analysis::kPauseSourceNames).first(kinds.size());
  for (const std::string_view word : split_at_commas(list)) {
    const auto name = std::find(names.begin(), names.end(), word);
    if (name == names.end()) return std::nullopt;
    kinds.at(name - names.begin()) = true;
  }
  return kinds;
}

std::vector<Option> mmu_options() {
  return {
      {Kind::kValue, "include", "KINDS",
       "Which pauses count, of stw, background, assist and sweep (default: all but sweep)"},
      {Kind::kValues, "zone", "NAME",
       "Take the outermost instances of this zone for the pauses; --include adds to them"},
      {Kind::kFlag, "per-proc", "", "Take each processor or thread by itself, and show the worst"},
      {Kind::kValue, "processors", "N",
       "How many the application can use (default: GOMAXPROCS, or its living threads)"},
      {Kind::kValues, "windows", "TIMES",
       "The window sizes, such as 1ms,10ms (default: 100 that suit the pauses)"},
      {Kind::kFlag, "percentiles", "", "Add what 99.9%, 99% and 95% of the windows get at least"},
      {Kind::kFlag, "bounded", "", "Add the worst of each size and of all larger ones"},
      {Kind::kValue, "worst", "TIME",
       "List the worst windows of this size by source, and the distribution of all"},
      {Kind::kValue, "limit", "N", "How many worst windows, up to 1000 (default: 10)"},
      {Kind::kFlag, "rough", "", "Estimate the curve from some windows, with a confidence band"},
      {Kind::kValue, "rough-windows", "N",
       "As --rough, from N windows of each size (default: 1000)"},
      {Kind::kValue, "from", "TIME", "Only windows that start at or after this time, such as 1.5s"},
      {Kind::kValue, "to", "TIME", "Only windows that end by this time"},
      kThreadOption,
      kTrackOption};
}

MmuRequest::MmuRequest(const Arguments& arguments, const Style& style)
    : selection(arguments),
      choice(parse_choice(arguments)),
      windows_ns(parse_windows(arguments)),
      curve(parse_curve(arguments)),
      worst_window_ns(arguments.duration("worst")) {
  if (arguments.has("limit") && !worst_window_ns) throw UsageError("--limit needs --worst TIME");
  const std::int64_t limit = arguments.count("limit").value_or(kWorstWindows);
  if (limit == 0 || limit > kMaxWorstWindows) arguments.reject("limit", "from 1 to 1000");
  worst_limit = static_cast<std::size_t>(limit);
  if (style.over_http && windows_ns.size() > kSizesOverHttp) {
    throw UsageError(fmt::format("windows: at most {} sizes", kSizesOverHttp));
  }
  if (!arguments.has(kSnapshotArgument)) return;
  series_key = key_of(arguments, {kSnapshotArgument, "include", "zone", "per-proc", "processors",
                                  "from", "to", "thread", "track"});
  answer_key = key_of(
      arguments, {"windows", "percentiles", "bounded", "worst", "limit", "rough", "rough-windows"});
}

analysis::UtilizationChoice MmuRequest::resolve(const store::Catalog& catalog) const {
  analysis::UtilizationChoice resolved = choice;
  resolved.selection = selection.resolve(catalog);
  return resolved;
}

}  // namespace tickline::reports
