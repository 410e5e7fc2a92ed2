#include "reports/table/top_report.hpp"

#include "analysis/common/caveats.hpp"

namespace tickline::reports {
namespace {

using analysis::TableOrder;

constexpr std::int64_t kDefaultDepth = 4;
constexpr std::size_t kRowsOnATerminal = 40;

Query prepare(const Arguments& arguments, const Style& style) {
  return prepare_table(arguments, style, kTopFrames);
}

}  // namespace

TableRequest::TableRequest(const Arguments& arguments, std::size_t default_frames)
    : window(arguments), selection(arguments), groups(arguments.texts("group")) {
  if (!arguments.has("last") && !arguments.has("frames") && !arguments.has("from") &&
      !arguments.has("to")) {
    window.filter.newest = default_frames;
  }
  query.names = {arguments.text("filter").value_or(""), arguments.text("path").value_or("")};
  query.as_tree = arguments.has("tree");
  if (const std::int64_t depth = arguments.count("depth").value_or(kDefaultDepth)) {
    query.max_depth = depth;
  }
  // With the words of plain `stats`.
  query.order = arguments.choice<TableOrder>("sort", {{"inclusive", TableOrder::kInclusive},
                                                      {"exclusive", TableOrder::kExclusive},
                                                      {"max", TableOrder::kMaximum},
                                                      {"calls", TableOrder::kCalls},
                                                      {"name", TableOrder::kName},
                                                      {"group", TableOrder::kGroup},
                                                      {"total", TableOrder::kInclusive},
                                                      {"self", TableOrder::kExclusive},
                                                      {"count", TableOrder::kCalls}});
  if (const std::int64_t limit = arguments.count("limit").value_or(0)) max_zones = limit;
}

TableAnswer answer_table(store::Reader& reader, const TableRequest& request) {
  const store::Catalog& catalog = reader.catalog();
  analysis::TableQuery query = request.query;
  query.tracks = request.selection.resolve(catalog).tracks;
  query.groups = {catalog, request.groups};
  TableAnswer answer{request.window.resolve(reader)};
  analysis::FrameTable& table = answer.table;
  table = analysis::frame_table(reader, answer.window, query);
  if (table.zones.size() > request.max_zones) {
    answer.hidden_rows = static_cast<std::int64_t>(table.zones.size() - request.max_zones);
    table.zones.resize(request.max_zones);
  }

  answer.warnings = analysis::caveats(
      reader, {answer.window.range(), answer.window.tracks(catalog, query.tracks)});
  std::set<std::string> groups = query.groups.names();
  for (const auto& row : table.zones) groups.insert(analysis::name_of(catalog, row).group);
  for (const auto& row : table.counters) groups.insert(catalog[row.plot].group);
  for (const auto& row : table.memory) groups.insert(catalog[row.plot].group);
  analysis::warn_of_groups_off(catalog, groups, answer.warnings);
  return answer;
}

Query prepare_table(const Arguments& arguments, const Style& style, std::size_t default_frames) {
  TableRequest request(arguments, default_frames);
  if (!arguments.has("limit") && !style.json && style.width != 0) {
    request.max_zones = kRowsOnATerminal;
  }
  return [=](store::Reader& reader) -> Answer {
    const store::Catalog& catalog = reader.catalog();
    const TableAnswer answer = answer_table(reader, request);
    if (style.json) return {table_json(catalog, answer), answer.warnings};
    return {window_text(catalog, answer.window) + "\n" + table_text(catalog, answer, style.width),
            answer.warnings};
  };
}

Report top_report() {
  using Kind = Option::Kind;
  return {
      "top",
      "The live table: what each zone and stat costs per frame, over the last 60",
      "  tickline top game.tickline\n"
      "  tickline top game.tickline --group Physics --tree\n"
      "  tickline top game.tickline --hitches --budget 20ms | tee hitches.log\n"
      "  tickline top game.tickline --json --frames 100..159",
      {kGroupOption,
       {Kind::kFlag, "tree", "", "By call path, not by name"},
       {Kind::kValue, "depth", "N", "At most N levels of a tree; 0 is all (default: 4)"},
       {Kind::kValue, "sort", "KEY", "inclusive (default), exclusive, max, calls, name or group"},
       kFilterOption,
       kPathOption,
       kWindowSetOption,
       kSetIdOption,
       {Kind::kValue, "last", "N", "The last N frames; 0 is all (default: 60, or all of a range)"},
       kFrameOption,
       kFramesOption,
       kThreadOption,
       kTrackOption,
       kFromOption,
       kToOption,
       {Kind::kValue, "limit", "N", "At most N zones; 0 is all (default: 40 on a terminal)"}},
      prepare};
}

}  // namespace tickline::reports
