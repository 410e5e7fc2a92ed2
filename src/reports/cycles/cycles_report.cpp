#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/caveats.hpp"
#include "reports/cycles/cycle_reports.hpp"
#include "reports/cycles/cycles_output.hpp"
#include "reports/cycles/loop_request.hpp"
#include "reports/text/table.hpp"

namespace tickline::reports {
namespace {

constexpr std::int64_t kItemsInText = 10;
// It bounds the memory for a loop that is late for hours on end.
constexpr std::int64_t kItemsInJson = 100'000;
constexpr std::int64_t kMaxTrendPoints = 10'000;
constexpr const char* kNoLoops =
    "The capture has no loops. Mark their wake-ups with TL_CYCLE, or make a loop of any zone with "
    "--zone.\n";

analysis::SummaryRequest summary_request(const Arguments& arguments, const Style& style) {
  analysis::SummaryRequest request{SelectionRequest(arguments).range(),
                                   arguments.duration("every")};
  if (request.every_ns == 0) arguments.reject("every", "a time above 0, such as 10min");
  for (const analysis::LoopMeasure measure : analysis::kLoopMeasures) {
    request.bins[measure] =
        bins_option(arguments, fmt::format("{}-bins", analysis::kMeasureNames[measure]));
  }
  std::int64_t limit = arguments.count("limit").value_or(style.json ? kItemsInJson : kItemsInText);
  if (limit == 0) limit = INT64_MAX;
  request.list_limit = style.over_http ? std::min(limit, kItemsInJson) : limit;
  request.trend_points = arguments.count("trend").value_or(0);
  if (request.trend_points > kMaxTrendPoints) arguments.reject("trend", "a number up to 10000");
  return request;
}

std::string list_of(const store::Catalog& catalog, const std::vector<analysis::LoopSource>& sources,
                    const Style& style) {
  if (style.json) {
    JsonWriter json;
    json.begin_object().objects("loops", sources, [&](const analysis::LoopSource& source) {
      write_source(json, catalog, source);
    });
    return json.end_object().take();
  }
  Table table({{"id"}, {"loop", Table::Align::kLeft}});
  for (const analysis::LoopSource& source : sources)
    table.add_row(
        {source.loop ? std::to_string(raw(*source.loop)) : "-", loop_title(catalog, source)});
  return table.render(style.width);
}

Query prepare(const Arguments& arguments, const Style& style) {
  const LoopRequest loops(arguments);
  const analysis::SummaryRequest request = summary_request(arguments, style);
  const bool only_lists = arguments.has("list");

  return [=](store::Reader& reader) -> Answer {
    const store::Catalog& catalog = reader.catalog();
    const std::vector<analysis::LoopSource> sources = loops.resolve(reader);
    if (sources.empty() && !style.json) return {kNoLoops};
    if (only_lists) return {list_of(catalog, sources, style)};
    const std::vector<Warning> warnings = analysis::caveats(reader, {request.range});
    if (style.json) {
      JsonWriter json;
      json.begin_object().objects("loops", sources, [&](const analysis::LoopSource& source) {
        write_loop(json, catalog, source, summarise_loop(reader, source, request));
      });
      return {json.warnings(warnings).end_object().take(), warnings};
    }
    std::string text;
    for (const analysis::LoopSource& source : sources) {
      text += (text.empty() ? "" : "\n") +
              loop_text(catalog, source, summarise_loop(reader, source, request), style);
    }
    return {text, warnings};
  };
}

}  // namespace

std::vector<Report> cycle_reports() {
  return {cycles_report(), histogram_report()};
}

Report cycles_report() {
  using Kind = Option::Kind;
  return {"cycles",
          "Whether periodic loops kept time: underruns, jitter, load and real-time violations",
          "  tickline cycles game.tickline\n"
          "  tickline cycles night.tickline --loop mixer --every 10min\n"
          "  tickline cycles trace.json --zone 'audio callback' --period 4ms --json",
          {{Kind::kFlag, "list", "", "Only list the loops, with their ids"},
           kLoopOption,
           kLoopIdOption,
           kZoneAsLoopOption,
           kPeriodOption,
           {Kind::kValues, "thread", "NAME", "Only the instances of --zone on this thread"},
           kTrackOption,
           kFromOption,
           kToOption,
           {Kind::kValue, "every", "TIME", "Also report each stretch of this length"},
           {Kind::kValue, "work-bins", "W,N,LOW",
            "N bins of W ms, the first centred on LOW ms (default at 4 ms: 0.25,20,2)"},
           {Kind::kValue, "latency-bins", "W,N,LOW", "The same for latency (2,10,10)"},
           {Kind::kValue, "warmup-bins", "W,N,LOW", "The same for warm-ups (5,10,10)"},
           {Kind::kValue, "trend", "N", "In JSON, add the extremes of N equal parts of the range"},
           {Kind::kValue, "limit", "N",
            "Only the newest N of each list; 0 is all (default: 10, and 100000 in JSON)"}},
          prepare};
}

}  // namespace tickline::reports
