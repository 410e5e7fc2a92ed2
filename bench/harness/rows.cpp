#include "bench/harness/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reports/text/table.hpp"

namespace tickline::bench {
namespace {

using reports::Table;

std::string with_unit(const std::string& number, const std::string& unit) {
  return unit.empty() ? number : number + " " + unit;
}

std::string format_figure(double figure, const std::string& unit) {
  const int decimals = unit.empty() || std::abs(figure) >= 100 ? 0 : std::abs(figure) >= 10 ? 1 : 2;
  return with_unit(fmt::format("{:.{}f}", figure, decimals), unit);
}

std::string format_target(Target target, const std::string& unit) {
  const char* relation = target.kind == Target::Kind::kAtMost    ? "<= "
                         : target.kind == Target::Kind::kAtLeast ? ">= "
                                                                 : "";
  return with_unit(fmt::format("{}{}", relation, target.bound), unit);
}

}  // namespace

bool Target::is_met_by(double figure) const {
  if (kind == Kind::kExactly) return figure == bound;
  return kind == Kind::kAtMost ? figure <= bound : figure >= bound;
}

void add_tracy_figures(Rows& rows, const Rows& tracy_rows) {
  for (Row& row : rows) {
    const auto twin = std::ranges::find(tracy_rows, row.measure, &Row::measure);
    if (twin != tracy_rows.end()) row.tracy_figure = twin->figure;
  }
}

std::string render(const Rows& rows) {
  const bool has_tracy =
      std::ranges::any_of(rows, [](const Row& row) { return row.tracy_figure.has_value(); });
  std::vector<Table::Column> columns{
      {"measure", Table::Align::kLeft}, {"figure"}, {"target"}, {"result"}};
  if (has_tracy) columns.push_back({"Tracy"});

  Table table(columns);
  for (const Row& row : rows) {
    std::vector<std::string> cells{row.measure, format_figure(row.figure, row.unit), "", ""};
    if (row.target) {
      cells[2] = format_target(*row.target, row.unit);
      cells[3] = row.is_missed() ? "MISSED" : "met";
    }
    if (has_tracy) {
      cells.push_back(row.tracy_figure ? format_figure(*row.tracy_figure, row.unit) : "-");
    }
    table.add_row(std::move(cells));
  }
  return table.render(0);
}

std::string format_millions(double count) {
  return fmt::format("{:.4g} M", count / 1e6);
}

}  // namespace tickline::bench
