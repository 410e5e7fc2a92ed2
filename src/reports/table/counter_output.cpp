#include "reports/table/counter_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/common/names.hpp"
#include "model/words.hpp"
#include "reports/text/table.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::as_real;
using analysis::CounterRow;
using analysis::nearest;
using store::Catalog;
using Cells = std::vector<std::string>;

// Narrower terminals go without the group.
constexpr std::size_t kWidthForGroups = 72;

std::optional<double> pool_share(const CounterRow& row) {
  if (!(row.capacity_bytes.value_or(0) > 0)) return std::nullopt;
  return as_real(row.max) / *row.capacity_bytes;
}

void write_number(JsonWriter& json, std::string_view key, Number number) {
  std::visit([&](auto value) { json.field(key, value); }, number);
}

std::string format_number(Number number) {
  const auto* whole = std::get_if<std::int64_t>(&number);
  return whole ? format_count(*whole) : format_real(as_real(number));
}

Cells counter_cells(const Catalog&, const CounterRow& row) {
  return {format_real(row.mean), format_number(row.min), format_number(row.max),
          format_number(row.last)};
}

Cells time_cells(const Catalog&, const CounterRow& row) {
  return {format_real(row.calls), format_duration(nearest(row.mean)),
          format_duration(nearest(as_real(row.min))), format_duration(nearest(as_real(row.max)))};
}

Cells memory_cells(const Catalog& catalog, const CounterRow& row) {
  const std::optional<PlotId> pool = catalog[row.plot].partner;
  const std::optional<double> share = pool_share(row);
  return {format_size(nearest(as_real(row.last))), format_size(nearest(as_real(row.max))),
          share ? fmt::format("{:.1f}%", 100 * *share) : "-",
          row.capacity_bytes ? format_size(nearest(*row.capacity_bytes)) : "-",
          pool ? catalog[*pool].name : "-"};
}

struct Section {
  std::vector<PlotKind> kinds;
  std::vector<Table::Column> columns;
  Cells (*cells)(const Catalog& catalog, const CounterRow& row);
};

std::string section_text(const Catalog& catalog, const std::vector<CounterRow>& all,
                         Section section, std::size_t width) {
  std::vector<CounterRow> rows;
  std::copy_if(all.begin(), all.end(), std::back_inserter(rows), [&](const CounterRow& row) {
    return std::ranges::count(section.kinds, catalog[row.plot].kind) != 0;
  });
  if (rows.empty()) return "";
  const bool has_processes = std::ranges::any_of(rows, [&](const CounterRow& row) {
    return catalog[row.plot].process != catalog[rows.front().plot].process;
  });
  if (has_processes) section.columns.push_back({"pid"});
  if (width == 0 || width >= kWidthForGroups) {
    section.columns.push_back({"group", Table::Align::kLeft});
  }
  Table table(section.columns);
  for (const CounterRow& row : rows) {
    const Plot& plot = catalog[row.plot];
    Cells cells = section.cells(catalog, row);
    cells.insert(cells.begin(), analysis::full_name(plot.path, plot.name));
    if (has_processes) cells.push_back(catalog[plot.process].pid);
    cells.push_back(plot.group);
    table.add_row(std::move(cells));
  }
  return "\n" + table.render(width);
}

}  // namespace

std::string format_real(double value) {
  const double size = std::abs(value);
  if (!(size < 1e15) || (size != 0 && size < 0.01)) return fmt::format("{:.3g}", value);
  if (size >= 1000 || value == std::round(value)) return format_count(nearest(value));
  return fmt::format("{:.{}f}", value, size >= 100 ? 1 : 2);
}

void write_counters(JsonWriter& json, std::string_view key, const Catalog& catalog,
                    const std::vector<CounterRow>& rows) {
  json.objects(key, rows, [&](const CounterRow& row) {
    const Plot& plot = catalog[row.plot];
    json.field("name", plot.name).field("path", plot.path).field("group", plot.group);
    json.field("kind", kind_name(plot.kind)).field("unit", unit_name(plot.unit));
    json.field("plot_id", row.plot).field("pid", catalog[plot.process].pid);
    json.field("frames", plot.frame_set ? row.frames : 0).field("mean", row.mean);
    write_number(json, "min", row.min);
    write_number(json, "max", row.max);
    write_number(json, "last", row.last);
    if (plot.kind == PlotKind::kTime) json.field("calls", row.calls);
    if (plot.kind != PlotKind::kMemory) return;
    json.field("pool", plot.partner ? std::optional(catalog[*plot.partner].name) : std::nullopt);
    json.field("capacity_bytes",
               row.capacity_bytes ? std::optional(nearest(*row.capacity_bytes)) : std::nullopt);
    json.field("pool_share", pool_share(row));
  });
}

std::string counters_text(const Catalog& catalog, const std::vector<CounterRow>& rows,
                          std::size_t width) {
  constexpr auto kLeft = Table::Align::kLeft;
  const std::vector<Section> sections{
      {{PlotKind::kTime},
       {{"time per frame", kLeft}, {"calls"}, {"mean"}, {"min"}, {"max"}},
       time_cells},
      {{PlotKind::kCounter, PlotKind::kAccumulator},
       {{"counter per frame", kLeft}, {"mean"}, {"min"}, {"max"}, {"last"}},
       counter_cells},
      {{PlotKind::kMemory},
       {{"memory", kLeft}, {"used"}, {"used max"}, {"of pool"}, {"capacity"}, {"pool", kLeft}},
       memory_cells}};
  std::string text;
  for (const Section& section : sections) text += section_text(catalog, rows, section, width);
  return text;
}

}  // namespace tickline::reports
