#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/names.hpp"
#include "model/words.hpp"
#include "reports/table/counter_output.hpp"
#include "reports/table/top_report.hpp"
#include "reports/text/table.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::nearest;
using analysis::TableRow;
using store::Catalog;

// Beyond it, a number gives the depth.
constexpr std::uint32_t kDeepestIndent = 24;

// After the name. Each is shown from this width of the terminal on.
struct ZoneColumn {
  const char* title;
  std::size_t min_width;
};
constexpr std::array<ZoneColumn, 6> kZoneColumns{{{"calls", 52},
                                                  {"incl avg", 0},
                                                  {"incl max", 44},
                                                  {"excl avg", 62},
                                                  {"excl max", 72},
                                                  {"group", 80}}};

SiteRole role_of(const Catalog& catalog, const TableRow& row) {
  return row.time_stat ? SiteRole::kWork : catalog[row.site].role;
}

bool has_figures(const TableRow& row) {
  return row.time_stat || row.sum.count > 0;
}

std::vector<std::string> zone_cells(const Catalog& catalog, const TableRow& row) {
  const std::string& group = analysis::name_of(catalog, row).group;
  if (!has_figures(row)) return {"-", "-", "-", "-", "-", group};
  return {format_real(row.mean_calls()),     format_duration(nearest(row.mean_total_ns())),
          format_duration(row.max.total_ns), format_duration(nearest(row.mean_self_ns())),
          format_duration(row.max.self_ns),  group};
}

std::string zones_text(const Catalog& catalog, const std::vector<TableRow>& rows,
                       std::size_t width) {
  const bool has_groups = std::ranges::any_of(
      rows, [&](const TableRow& row) { return !analysis::name_of(catalog, row).group.empty(); });
  std::vector<std::size_t> shown;
  std::vector<Table::Column> columns{{"zone per frame", Table::Align::kLeft}};
  for (std::size_t i = 0; i < kZoneColumns.size(); ++i) {
    const bool is_group = i + 1 == kZoneColumns.size();
    if ((width != 0 && width < kZoneColumns[i].min_width) || (is_group && !has_groups)) continue;
    shown.push_back(i);
    columns.push_back(
        {kZoneColumns[i].title, is_group ? Table::Align::kLeft : Table::Align::kRight});
  }
  Table table(columns);
  for (const TableRow& row : rows) {
    const analysis::RowName name = analysis::name_of(catalog, row);
    std::vector<std::string> cells{
        with_role(indent(row.depth) + analysis::full_name(name.path, name.name),
                  role_of(catalog, row)) +
        (row.time_stat ? " [time]" : "")};
    const std::vector<std::string> figures = zone_cells(catalog, row);
    for (const std::size_t i : shown) cells.push_back(figures[i]);
    table.add_row(std::move(cells));
  }
  return table.render(width);
}

void write_zone(JsonWriter& json, const Catalog& catalog, const TableRow& row) {
  const analysis::RowName name = analysis::name_of(catalog, row);
  json.field("name", name.name).field("path", name.path).field("group", name.group);
  json.field("kind", row.time_stat ? "time" : "zone");
  json.field("role", role_name(role_of(catalog, row)));
  json.field("depth", row.depth).field("parent", row.parent);
  json.field("calls", row.mean_calls()).field("max_calls", row.max.count);
  json.field("mean_ns", nearest(row.mean_total_ns())).field("min_ns", row.min_total_ns);
  json.field("max_ns", row.max.total_ns).field("self_mean_ns", nearest(row.mean_self_ns()));
  json.field("self_max_ns", row.max.self_ns);
  json.field("worst_frame",
             row.frames_with_calls > 0 ? std::optional(row.worst_frame) : std::nullopt);
}

}  // namespace

std::string with_role(std::string title, SiteRole role) {
  if (role != SiteRole::kWork) title += fmt::format(" [{}]", role_name(role));
  return title;
}

std::string indent(std::uint32_t depth) {
  const std::string spaces(std::size_t{2} * std::min(depth, kDeepestIndent), ' ');
  return depth > kDeepestIndent ? fmt::format("{}[{}] ", spaces, depth) : spaces;
}

std::string table_text(const Catalog& catalog, const TableAnswer& answer, std::size_t width) {
  if (answer.window.frames.empty()) return "";
  const analysis::FrameTable& table = answer.table;
  std::string text;
  if (!table.zones.empty()) text += "\n" + zones_text(catalog, table.zones, width);
  if (answer.hidden_rows > 0) {
    text += fmt::format("... and {}; see --limit\n",
                        format_count(answer.hidden_rows, "more row", "more rows"));
  }
  if (!std::ranges::all_of(table.zones, has_figures)) {
    text += "A zone without figures has not ended, or began before these frames.\n";
  }
  text +=
      counters_text(catalog, table.counters, width) + counters_text(catalog, table.memory, width);
  return text.empty() ? "No zones or stats match in these frames.\n" : text;
}

std::string table_json(const Catalog& catalog, const TableAnswer& answer) {
  JsonWriter json;
  write_window(json.begin_object(), catalog, answer.window);
  json.objects("zones", answer.table.zones,
               [&](const TableRow& row) { write_zone(json, catalog, row); });
  write_counters(json, "counters", catalog, answer.table.counters);
  write_counters(json, "memory", catalog, answer.table.memory);
  json.field("hidden_rows", answer.hidden_rows);
  return json.warnings(answer.warnings).end_object().take();
}

}  // namespace tickline::reports
