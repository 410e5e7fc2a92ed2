#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/common/caveats.hpp"
#include "analysis/common/names.hpp"
#include "analysis/search/search.hpp"
#include "reports/common_options.hpp"
#include "reports/json_writer.hpp"
#include "reports/report.hpp"
#include "reports/text/table.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::Hit;
using analysis::HitKind;
using analysis::HitPlace;
using analysis::SearchResult;
using store::Catalog;

constexpr std::int64_t kDefaultHits = 100;
constexpr std::int64_t kMaxHitsOverHttp = 10000;
// In the order of HitKind.
constexpr std::array<std::string_view, 5> kKindWords{"zone", "label", "span", "message",
                                                     "attribute"};

std::set<HitKind> wanted_kinds(const Arguments& arguments) {
  std::set<HitKind> kinds;
  for (const std::string& word : arguments.texts("kind")) {
    if (word.empty()) continue;  // A form's way to say "any".
    const auto* found = std::find(kKindWords.begin(), kKindWords.end(), word);
    if (found == kKindWords.end()) {
      throw UsageError(
          fmt::format("--kind: '{}' is not one of zone, label, span, message, attribute", word));
    }
    kinds.insert(static_cast<HitKind>(found - kKindWords.begin()));
  }
  return kinds;
}

std::size_t wanted_hits(const Arguments& arguments, const Style& style) {
  const std::int64_t limit = arguments.count("limit").value_or(kDefaultHits);
  if (style.over_http && (limit == 0 || limit > kMaxHitsOverHttp)) {
    arguments.reject("limit", fmt::format("between 1 and {}", kMaxHitsOverHttp));
  }
  return limit == 0 ? SIZE_MAX : static_cast<std::size_t>(limit);
}

void write_hit(JsonWriter& json, const Catalog& catalog, const Hit& hit) {
  const HitPlace& place = hit.place;
  json.field("kind", kKindWords[raw(hit.kind)]).field("text", hit.text).field("path", hit.path);
  json.field("time_ns", place.time_ns).field("duration_ns", place.duration_ns);
  json.field("finished", place.finished);
  json.field("track_id", place.track).field("thread", catalog.display_name(place.track));
  if (place.kind == HitPlace::Kind::kMessage) {
    json.field("lane", nullptr).field("row", nullptr).field("message_id", place.index);
    return;
  }
  const char letter = place.kind == HitPlace::Kind::kZone ? 'z' : 's';
  json.field("lane", fmt::format("{}{}", letter, raw(place.track)));
  json.field("row", place.row).field("message_id", nullptr);
}

// Exact, so that it can be given to --from.
std::string time_text(Nanos time_ns) {
  constexpr Nanos kSecondNs = 1'000'000'000;
  return fmt::format("{}.{:09}s", time_ns / kSecondNs, time_ns % kSecondNs);
}

std::string duration_text(const HitPlace& place) {
  if (place.kind == HitPlace::Kind::kMessage) return "-";
  return place.finished ? format_duration(place.duration_ns) : "unfinished";
}

std::string search_text(const Catalog& catalog, const SearchResult& result, const Style& style) {
  if (result.total == 0) return "Nothing matches.\n";
  Table table({{"time"},
               {"duration"},
               {"kind", Table::Align::kLeft},
               {"thread", Table::Align::kLeft},
               {"text", Table::Align::kLeft}});
  for (const Hit& hit : result.hits) {
    table.add_row({time_text(hit.place.time_ns), duration_text(hit.place),
                   std::string(kKindWords[raw(hit.kind)]), catalog.display_name(hit.place.track),
                   analysis::full_name(hit.path, hit.text)});
  }
  const std::string total = format_count(result.total, "hit", "hits");
  if (result.total == std::ssize(result.hits)) return table.render(style.width) + total + "\n";
  return table.render(style.width) + fmt::format("The first {} of {}; --limit 0 shows all\n",
                                                 format_count(std::ssize(result.hits)), total);
}

Query prepare(const Arguments& arguments, const Style& style) {
  const SelectionRequest request(arguments);
  const analysis::SearchQuery wanted{.pattern = arguments.text("pattern").value_or(""),
                                     .kinds = wanted_kinds(arguments),
                                     .min_duration_ns = arguments.duration("min-duration"),
                                     .max_duration_ns = arguments.duration("max-duration"),
                                     .limit = wanted_hits(arguments, style)};
  if (wanted.pattern.empty()) throw UsageError("the pattern is empty; * matches everything");
  if (wanted.min_duration_ns.value_or(0) > wanted.max_duration_ns.value_or(INT64_MAX)) {
    throw UsageError("--min-duration is longer than --max-duration");
  }

  return [=](store::Reader& reader) -> Answer {
    const Catalog& catalog = reader.catalog();
    analysis::SearchQuery query = wanted;
    query.selection = request.resolve(catalog);
    const SearchResult result = analysis::search(reader, query);
    const std::vector<Warning> warnings = analysis::caveats(reader, query.selection);
    if (!style.json) return {search_text(catalog, result, style), warnings};
    JsonWriter json;
    json.begin_object().field("total", result.total);
    json.objects("hits", result.hits, [&](const Hit& hit) { write_hit(json, catalog, hit); });
    return {json.warnings(warnings).end_object().take(), warnings};
  };
}

}  // namespace

Report search_report() {
  using Kind = Option::Kind;
  return {
      "search",
      "Find text in zone names, labels, spans, messages and attributes",
      "  tickline search game.tickline 'overtime*wav'\n"
      "  tickline search game.tickline physics --min-duration 2ms --thread main\n"
      "  tickline search game.tickline missing --kind message --limit 0 --json\n"
      "  tickline search compile.json -- -O2",
      {{Kind::kPositional, "pattern", "PATTERN", "Text to find, in any case; * is a wildcard"},
       {Kind::kValues, "kind", "KIND", "Only this kind: zone, label, span, message or attribute"},
       kThreadOption,
       kTrackOption,
       kFromOption,
       kToOption,
       {Kind::kValue, "min-duration", "TIME", "Only what lasts at least this long"},
       {Kind::kValue, "max-duration", "TIME", "Only what lasts at most this long"},
       {Kind::kValue, "limit", "N", "The first N hits; 0 is all (default: 100)"}},
      prepare};
}

}  // namespace tickline::reports
