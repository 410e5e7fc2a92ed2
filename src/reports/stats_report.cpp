#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/common/caveats.hpp"
#include "analysis/common/names.hpp"
#include "analysis/stats/stats.hpp"
#include "model/words.hpp"
#include "reports/common_options.hpp"
#include "reports/json_writer.hpp"
#include "reports/report.hpp"
#include "reports/table/counter_output.hpp"
#include "reports/table/top_report.hpp"
#include "reports/text/table.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::StatsGrouping;
using analysis::StatsRow;
using store::Catalog;

constexpr std::int64_t kRowsOnATerminal = 40;
constexpr std::size_t kLabelsOverHttp = 50'000;

using SortKey = std::int64_t (*)(const StatsRow& row);

template <auto member>
std::int64_t key_of(const StatsRow& row) {
  return std::invoke(member, row);
}

SortKey sort_key(const Arguments& arguments) {
  return arguments.choice<SortKey>("sort", {{"total", key_of<&StatsRow::total_ns>},
                                            {"self", key_of<&StatsRow::self_ns>},
                                            {"count", key_of<&StatsRow::count>},
                                            {"mean", key_of<&StatsRow::mean_ns>},
                                            {"min", key_of<&StatsRow::min_ns>},
                                            {"max", key_of<&StatsRow::max_ns>},
                                            {"p50", key_of<&StatsRow::p50_ns>},
                                            {"p90", key_of<&StatsRow::p90_ns>},
                                            {"p99", key_of<&StatsRow::p99_ns>},
                                            {"name", [](const StatsRow&) { return Nanos{0}; }},
                                            // The words of `top`.
                                            {"inclusive", key_of<&StatsRow::total_ns>},
                                            {"exclusive", key_of<&StatsRow::self_ns>},
                                            {"calls", key_of<&StatsRow::count>}});
}

// The largest first; ties by name.
void sort_rows(std::vector<StatsRow>& rows, const Catalog& catalog, StatsGrouping grouping,
               SortKey key) {
  const auto names = [&](const StatsRow& row) {
    const Site& site = catalog[row.site];
    const std::string& first = grouping == StatsGrouping::kPath ? site.path : site.name;
    return std::tie(first, site.path, site.group, row.label, row.site, row.track);
  };
  std::sort(rows.begin(), rows.end(), [&](const StatsRow& a, const StatsRow& b) {
    return key(a) != key(b) ? key(a) > key(b) : names(a) < names(b);
  });
}

void write_row(JsonWriter& json, const Catalog& catalog, StatsGrouping grouping,
               const StatsRow& row) {
  const Site& site = catalog[row.site];
  const bool by_path = grouping == StatsGrouping::kPath;
  json.field("name", by_path ? "" : site.name).field("path", site.path);
  json.field("group", by_path ? "" : site.group);
  if (!by_path) json.field("role", role_name(site.role));
  if (grouping == StatsGrouping::kSite) {
    json.field("file", site.file).field("line", site.line).field("function", site.function);
  } else if (grouping == StatsGrouping::kLabel) {
    json.field("label", row.label);
  } else if (grouping == StatsGrouping::kThread) {
    const Track& track = catalog[row.track];
    json.field("thread", catalog.display_name(row.track)).field("track_id", row.track);
    json.field("tid", track.tid).field("pid", catalog[track.process].pid);
  }
  json.field("count", row.count).field("total_ns", row.total_ns).field("self_ns", row.self_ns);
  json.field("mean_ns", row.mean_ns()).field("min_ns", row.min_ns).field("max_ns", row.max_ns);
  json.field("p50_ns", row.p50_ns).field("p90_ns", row.p90_ns).field("p99_ns", row.p99_ns);
  json.field("p99_9_ns", row.p99_9_ns);
}

std::string row_title(const Site& site, StatsGrouping grouping, const StatsRow& row) {
  if (grouping == StatsGrouping::kPath) return site.path.empty() ? "(no path)" : site.path;
  return with_role(analysis::full_name(site.path, row.label.empty() ? site.name : row.label),
                   site.role);
}

std::string row_detail(const Catalog& catalog, StatsGrouping grouping, const StatsRow& row) {
  if (grouping == StatsGrouping::kThread) {
    const Track& track = catalog[row.track];
    const std::string name = catalog.display_name(row.track);
    return track.name.empty() || track.tid.empty() ? name : fmt::format("{} [{}]", name, track.tid);
  }
  const Site& site = catalog[row.site];
  if (site.file.empty()) return "-";
  return fmt::format("{}:{}", site.file.substr(site.file.find_last_of("/\\") + 1), site.line);
}

std::string stats_text(const Catalog& catalog, StatsGrouping grouping, const analysis::Stats& stats,
                       const Style& style) {
  const bool has_detail = grouping == StatsGrouping::kThread || grouping == StatsGrouping::kSite;
  std::vector<Table::Column> columns{
      {grouping == StatsGrouping::kPath ? "path" : "zone", Table::Align::kLeft},
      {"count"},
      {"total"},
      {"self"},
      {"self %"},
      {"min"},
      {"p50"},
      {"p99"},
      {"max"}};
  if (has_detail) {
    columns.insert(columns.begin() + 1,
                   {grouping == StatsGrouping::kThread ? "thread" : "source", Table::Align::kLeft});
  }
  Table table(columns);
  for (const StatsRow& row : stats.rows) {
    std::vector<std::string> cells{row_title(catalog[row.site], grouping, row),
                                   format_count(row.count),
                                   format_duration(row.total_ns),
                                   format_duration(row.self_ns),
                                   format_share(row.self_ns, stats.all_self_ns),
                                   format_duration(row.min_ns),
                                   format_duration(row.p50_ns),
                                   format_duration(row.p99_ns),
                                   format_duration(row.max_ns)};
    if (has_detail) cells.insert(cells.begin() + 1, row_detail(catalog, grouping, row));
    table.add_row(std::move(cells));
  }
  return table.render(style.width);
}

// They belong to a process, so a choice of threads keeps those of the threads' processes.
std::vector<analysis::CounterRow> counters_of(store::Reader& reader,
                                              const analysis::StatsQuery& query) {
  std::set<ProcessId> processes;
  for (const TrackId track : query.selection.tracks.value_or(std::vector<TrackId>())) {
    processes.insert(reader.catalog()[track].process);
  }
  return analysis::counter_rows(reader, query.selection.range, [&](const Plot& plot) {
    return (!query.selection.tracks || processes.contains(plot.process)) &&
           query.groups.has(plot.group) && query.names.has(plot.path, plot.name);
  });
}

// Each process has a row for each counter. The counters share the limit, and none is left out.
std::string limited_counters_text(const Catalog& catalog, std::vector<analysis::CounterRow> rows,
                                  std::int64_t limit, const Style& style) {
  if (limit == 0 || std::ssize(rows) <= limit) return counters_text(catalog, rows, style.width);
  const auto key = [&](const analysis::CounterRow& row) {
    const Plot& plot = catalog[row.plot];
    return std::tie(plot.group, plot.path, plot.name, plot.kind);
  };
  std::map<decltype(key(rows.front())), std::int64_t> shown;
  for (const analysis::CounterRow& row : rows) shown[key(row)] = 0;
  const std::int64_t each = std::max<std::int64_t>(limit / std::ssize(shown), 1);
  const auto hidden = static_cast<std::int64_t>(std::erase_if(
      rows, [&](const analysis::CounterRow& row) { return ++shown[key(row)] > each; }));
  std::string text = counters_text(catalog, rows, style.width);
  if (hidden == 0) return text;
  return text + fmt::format("... and {} of other processes; --limit 0 shows all\n",
                            format_count(hidden, "more row", "more rows"));
}

Query prepare(const Arguments& arguments, const Style& style) {
  if (arguments.has("per-frame") || WindowRequest::is_given(arguments)) {
    if (arguments.has("by")) throw UsageError("--by does not go with figures per frame");
    return prepare_table(arguments, style, SIZE_MAX);
  }
  const SelectionRequest request(arguments);
  const analysis::StatsQuery wanted{
      .grouping = arguments.choice<StatsGrouping>("by", {{"name", StatsGrouping::kName},
                                                         {"site", StatsGrouping::kSite},
                                                         {"path", StatsGrouping::kPath},
                                                         {"label", StatsGrouping::kLabel},
                                                         {"thread", StatsGrouping::kThread}}),
      .names = {arguments.text("filter").value_or(""), arguments.text("path").value_or("")},
      .max_labels = style.over_http ? kLabelsOverHttp : SIZE_MAX};
  const std::vector<std::string> group_words = arguments.texts("group");
  const SortKey key = sort_key(arguments);
  const std::int64_t limit =
      arguments.count("limit").value_or(style.json || style.width == 0 ? 0 : kRowsOnATerminal);

  return [=](store::Reader& reader) -> Answer {
    const Catalog& catalog = reader.catalog();
    analysis::StatsQuery query = wanted;
    query.selection = request.resolve(catalog);
    query.groups = {catalog, group_words};
    analysis::Stats stats = analysis::zone_stats(reader, query);
    const std::vector<analysis::CounterRow> counters = counters_of(reader, query);
    sort_rows(stats.rows, catalog, query.grouping, key);
    const std::int64_t hidden = limit == 0 ? 0 : std::max<Nanos>(std::ssize(stats.rows) - limit, 0);
    stats.rows.resize(stats.rows.size() - hidden);

    std::vector<Warning> warnings = analysis::caveats(reader, query.selection);
    std::set<std::string> groups = query.groups.names();
    for (const StatsRow& row : stats.rows) groups.insert(catalog[row.site].group);
    for (const analysis::CounterRow& row : counters) groups.insert(catalog[row.plot].group);
    analysis::warn_of_groups_off(catalog, groups, warnings);

    if (style.json) {
      JsonWriter json;
      json.begin_object().objects("zones", stats.rows, [&](const StatsRow& row) {
        write_row(json, catalog, query.grouping, row);
      });
      write_counters(json, "counters", catalog, counters);
      json.field("all_self_ns", stats.all_self_ns).field("hidden_rows", hidden);
      return {json.warnings(warnings).end_object().take(), warnings};
    }
    std::string text = stats.rows.empty() ? no_zones_text(catalog.info, request.range())
                                          : stats_text(catalog, query.grouping, stats, style);
    if (hidden > 0) {
      text += fmt::format("... and {}; --limit 0 shows all\n",
                          format_count(hidden, "more row", "more rows"));
    }
    return {text + limited_counters_text(catalog, counters, limit, style), warnings};
  };
}

}  // namespace

Report stats_report() {
  using Kind = Option::Kind;
  return {
      "stats",
      "Where the time went: count, total, self time and percentiles of each zone, and counters",
      "  tickline stats game.tickline\n"
      "  tickline stats game.tickline --from 2s --to 2.5s --sort self --limit 10\n"
      "  tickline stats game.tickline --by label --filter 'load*wav'\n"
      "  tickline stats game.tickline --per-frame --group Physics\n"
      "  tickline stats compile.json --by thread --json",
      {{Kind::kValue, "by", "KEY", "A row for each name (default), site, path, label or thread"},
       {Kind::kValue, "sort", "KEY",
        "total (default), self, count, mean, min, max, p50, p90, p99 or name"},
       kFilterOption,
       kPathOption,
       kGroupOption,
       {Kind::kFlag, "per-frame", "",
        "The table of `top`, over all frames or those that these choose:"},
       kWindowSetOption,
       kSetIdOption,
       kFrameOption,
       kFramesOption,
       kLastOption,
       kThreadOption,
       kTrackOption,
       kFromOption,
       kToOption,
       {Kind::kValue, "limit", "N", "At most N rows; 0 is all (default: 40 on a terminal)"}},
      prepare};
}

}  // namespace tickline::reports
