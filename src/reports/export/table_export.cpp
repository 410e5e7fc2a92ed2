#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>

#include "reports/export/export.hpp"
#include "reports/row_formats.hpp"
#include "sql/statement.hpp"
#include "sql/tables/table.hpp"

namespace tickline::reports {
namespace {

using Info = store::CaptureInfo;

// What the ids in the tables of events refer to.
constexpr std::array kDefinitionTables{"processes", "tracks", "sites", "stat_groups",
                                       "plots",     "locks",  "loops", "frame_sets",
                                       "symbols",   "stacks", "clocks"};

std::string_view text_of(const sql::Value& value) {
  const auto* text = std::get_if<std::string_view>(&value);
  return text == nullptr ? "" : *text;
}

sql::Statement select_all(store::ExportJob& job, const std::string& table) {
  return {job.reader, "SELECT * FROM " + table, {.window = job.range}};
}

class RowCopier {
 public:
  RowCopier(store::ExportJob& job, const std::string& path, const std::string& name)
      : job_(job), database_(path, "", store::Database::Access::kWrite, name) {
    // A failure discards the whole file.
    database_.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
  }

  void copy(const std::string& table, bool holds_events) {
    const std::size_t width = create(table);
    std::string& insert = inserts_.emplace_back(fmt::format("INSERT INTO {} VALUES(?", table));
    for (std::size_t column = 1; column < width; ++column) insert += ",?";
    insert += ')';
    for (sql::Statement source = select_all(job_, table); source.next();) {
      store::Rows row = database_.query(insert.c_str());
      for (std::size_t column = 0; column < width; ++column) bind(row, source[column]);
      row.next();
      if (holds_events) job_.note_item();
    }
  }

  void finish(const std::vector<Warning>& caveats) {
    database_.execute(
        "CREATE TABLE warnings(code TEXT, message TEXT, count INTEGER);"
        "CREATE TABLE export_info(key TEXT PRIMARY KEY, value INTEGER)");
    for (const Warning& warning : caveats) {
      database_.run("INSERT INTO warnings VALUES(?, ?, ?)", std::string_view(warning.code),
                    std::string_view(warning.message), warning.count);
    }
    const auto put = [&](std::string_view key, std::optional<std::int64_t> value) {
      database_.run("INSERT INTO export_info VALUES(?, ?)", key, value);
    };
    const auto unless = [](Nanos open_ns, Nanos time_ns) {
      return time_ns == open_ns ? std::nullopt : std::optional(time_ns);
    };
    const Info& info = job_.reader.info();
    put("from_ns", unless(INT64_MIN, job_.range.from_ns));
    put("to_ns", unless(INT64_MAX, job_.range.to_ns));
    put("duration_ns", info.duration_ns);
    put("complete", info.complete);
    put("dropped_events", info.dropped_events);
    put("skipped_events", info.skipped_events);
    database_.execute("COMMIT");
  }

 private:
  // Returns the number of its columns.
  std::size_t create(const std::string& table) {
    std::string columns;
    std::size_t width = 0;
    for (sql::Statement column(job_.reader, fmt::format("PRAGMA table_info({})", table));
         column.next(); ++width) {
      const std::string_view name = text_of(column[1]);
      const bool is_key = width == 0 && name == "id";
      columns += fmt::format("{}\"{}\" {}{}", width == 0 ? "" : ", ", name, text_of(column[2]),
                             is_key ? " PRIMARY KEY" : "");
    }
    database_.execute(fmt::format("CREATE TABLE {}({})", table, columns));
    return width;
  }

  static void bind(store::Rows& row, const sql::Value& value) {
    const auto bind_held = [&row]<typename Held>(const Held& held) {
      if constexpr (std::is_same_v<Held, sql::Null>) {
        row.bind(std::nullopt);
      } else {
        row.bind(held);
      }
    };
    std::visit(bind_held, value);
  }

  store::ExportJob& job_;
  std::deque<std::string> inserts_;  // The database knows its statements by their address.
  store::Database database_;
};

}  // namespace

std::vector<std::string> event_table_names() {
  std::vector<std::string> names;
  for (const sql::Table& table : sql::all_tables()) names.emplace_back(table.name);
  for (const store::View& view : store::public_views()) names.emplace_back(view.name);
  return names;
}

void export_csv(store::ExportJob& job, const std::string& table) {
  if (table == "zones") {
    job.declare_held({&Info::zones}, "--table chooses another table");
  }
  const store::Catalog& catalog = job.reader.catalog();
  sql::Statement source = select_all(job, table);
  std::vector<std::string> titles = source.columns();
  const std::size_t width = titles.size();
  // A spreadsheet cannot join the tracks.
  const std::size_t track_column = std::ranges::find(titles, "track_id") - titles.begin();
  if (track_column < width) titles.insert(titles.end(), {"thread", "process"});
  const auto format = RowFormat::create(RowFormat::Kind::kCsv, titles, job.text);

  std::vector<sql::Value> row(titles.size());
  std::int64_t named_track = -1;
  std::array<std::string, 2> names;
  while (source.next()) {
    for (std::size_t column = 0; column < width; ++column) row[column] = source[column];
    if (track_column < width) {
      const auto* number = std::get_if<std::int64_t>(&row[track_column]);
      if (number != nullptr && std::exchange(named_track, *number) != *number) {
        const auto track = store::checked_id<TrackId>(*number, catalog.tracks);
        names = {catalog.display_name(track), catalog.display_name(catalog[track].process)};
      }
      for (std::size_t at = 0; at < names.size(); ++at) {
        row[width + at] = number == nullptr ? sql::Value() : std::string_view(names.at(at));
      }
    }
    format->add_row(row);
    job.note_item();
  }
  format->finish();
}

void export_sqlite(store::ExportJob& job, const std::string& path, const std::string& name,
                   const std::vector<Warning>& caveats) {
  job.declare_held({&Info::zones, &Info::unfinished_zones, &Info::spans, &Info::unfinished_spans,
                    &Info::links, &Info::plot_samples, &Info::frames, &Info::messages,
                    &Info::lock_events, &Info::thread_slices, &Info::stack_samples,
                    &Info::allocations, &Info::pauses, &Info::loop_events},
                   "");
  RowCopier copier(job, path, name);
  for (const char* table : kDefinitionTables) copier.copy(table, false);
  for (const std::string& table : event_table_names()) copier.copy(table, true);
  copier.finish(caveats);
}

}  // namespace tickline::reports
