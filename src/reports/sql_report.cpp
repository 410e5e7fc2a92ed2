#include <fmt/core.h>

#include "analysis/common/caveats.hpp"
#include "reports/common_options.hpp"
#include "reports/report.hpp"
#include "reports/row_formats.hpp"
#include "reports/text/units.hpp"
#include "sql/statement.hpp"

namespace tickline::reports {
namespace {

constexpr std::size_t kPieceBytes = 64 << 10;
constexpr std::chrono::seconds kHttpTime{5};
constexpr std::int64_t kHttpRows = 10'000;
constexpr std::size_t kHttpBytes = 16 << 20;

void check_http_limits(std::int64_t rows, std::size_t size_bytes) {
  if (rows <= kHttpRows && size_bytes <= kHttpBytes) return;
  throw UsageError(
      fmt::format("the result is past the limit of {}; add a LIMIT, or run it with `tickline sql`",
                  rows > kHttpRows ? format_count(kHttpRows, "row", "rows")
                                   : fmt::format("{} MiB", kHttpBytes >> 20)));
}

// Returns what has not been streamed.
std::string format_rows(sql::Statement& statement, RowFormat::Kind kind, const Style& style) {
  std::string text;
  const std::unique_ptr<RowFormat> format = RowFormat::create(kind, statement.columns(), text);
  std::vector<sql::Value> row(statement.columns().size());
  for (std::int64_t rows = 1; statement.next(); ++rows) {
    std::size_t row_bytes = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = statement[i];
      if (const auto* cell = std::get_if<std::string_view>(&row[i])) row_bytes += cell->size();
      if (const auto* cell = std::get_if<sql::Blob>(&row[i])) row_bytes += cell->size();
    }
    if (style.over_http) check_http_limits(rows, text.size() + row_bytes);
    format->add_row(row);
    if (style.stream && text.size() >= kPieceBytes) {
      style.stream(text);
      text.clear();
    }
  }
  format->finish();
  if (style.over_http) check_http_limits(0, text.size());
  return text;
}

Query prepare(const Arguments& arguments, const Style& style) {
  const std::optional<std::string> text = arguments.text("query");
  if (!text) throw UsageError("the query is missing");
  const bool csv = arguments.has("csv");
  if (csv && style.json) throw UsageError("give only one of --csv and --json");
  const RowFormat::Kind kind = style.json ? RowFormat::Kind::kJson
                               : csv      ? RowFormat::Kind::kCsv
                                          : RowFormat::Kind::kTable;
  sql::QueryOptions options{SelectionRequest(arguments).range()};
  if (style.over_http) options.time_limit = kHttpTime;

  return [=](store::Reader& reader) -> Answer {
    std::vector<Warning> warnings = analysis::caveats(reader, {options.window});
    try {
      sql::Statement statement(reader, *text, options);
      return {format_rows(statement, kind, style), std::move(warnings)};
    } catch (const sql::QueryError& error) {
      throw UsageError(error.what());
    }
  };
}

}  // namespace

Report sql_report() {
  using Kind = Option::Kind;
  return {"sql",
          "Runs a read-only SQL query over zones, spans, plots, frames and messages",
          "  tickline sql game.tickline 'SELECT * FROM zones ORDER BY duration_ns DESC LIMIT 5'\n"
          "  tickline sql game.tickline 'SELECT * FROM zones' --from 2s --to 2.1s --csv\n"
          "  tickline sql game.tickline 'PRAGMA table_list'\n"
          "  tickline sql game.tickline 'PRAGMA table_info(zones)'",
          {{Kind::kPositional, "query", "QUERY", "One statement in SQLite's dialect"},
           {Kind::kFlag, "csv", "", "Print CSV"},
           kFromOption,
           kToOption},
          prepare};
}

}  // namespace tickline::reports
