#include "store/schema.hpp"

#include <fmt/core.h>

#include <array>
#include <set>
#include <string>

namespace tickline::store {
namespace {

// docs/format.md explains these. A capture must hold them to the letter.
constexpr std::array kTables = {
    "CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID",
    "CREATE TABLE warnings(code TEXT PRIMARY KEY, message TEXT, count INTEGER) WITHOUT ROWID",
    "CREATE TABLE clocks(id INTEGER PRIMARY KEY, name TEXT, offset_ns INTEGER, "
    "reference_ns INTEGER, drift REAL, error_ns INTEGER, anchor_id INTEGER, identity INTEGER, "
    "wall_offset_ns INTEGER)",
    "CREATE TABLE clock_probes(asker INTEGER, answerer INTEGER, sent_ns INTEGER, "
    "received_ns INTEGER, answered_ns INTEGER, returned_ns INTEGER, "
    "PRIMARY KEY(asker, answerer, sent_ns, received_ns, answered_ns, returned_ns)) WITHOUT ROWID",
    "CREATE TABLE sources(identity TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE processes(id INTEGER PRIMARY KEY, pid TEXT, name TEXT, command TEXT, "
    "sort_index INTEGER, clock_id INTEGER)",
    "CREATE TABLE tracks(id INTEGER PRIMARY KEY, process_id INTEGER, kind INTEGER, tid TEXT, "
    "name TEXT, sort_index INTEGER, parent_id INTEGER)",
    "CREATE TABLE sites(id INTEGER PRIMARY KEY, name TEXT, path TEXT, group_name TEXT, "
    "category TEXT, file TEXT, function TEXT, line INTEGER, role INTEGER)",
    "CREATE TABLE stat_groups(name TEXT PRIMARY KEY, identifier TEXT, category TEXT, "
    "sort_order INTEGER, is_verbose INTEGER, is_enabled INTEGER, was_ever_off INTEGER) "
    "WITHOUT ROWID",
    "CREATE TABLE plots(id INTEGER PRIMARY KEY, process_id INTEGER, name TEXT, path TEXT, "
    "unit INTEGER, kind INTEGER, group_name TEXT, frame_set_id INTEGER, partner_id INTEGER, "
    "starts_at_zero INTEGER)",
    "CREATE TABLE frame_sets(id INTEGER PRIMARY KEY, process_id INTEGER, name TEXT, path TEXT, "
    "budget_ns INTEGER)",
    "CREATE TABLE locks(id INTEGER PRIMARY KEY, process_id INTEGER, name TEXT, path TEXT, "
    "is_condition INTEGER)",
    "CREATE TABLE loops(id INTEGER PRIMARY KEY, process_id INTEGER, site_id INTEGER, "
    "instance INTEGER, plot_id INTEGER)",
    "CREATE TABLE symbols(id INTEGER PRIMARY KEY, function TEXT, module TEXT, file TEXT, "
    "line INTEGER)",
    "CREATE TABLE stacks(id INTEGER PRIMARY KEY, caller_id INTEGER, symbol_id INTEGER)",
    "CREATE TABLE message_paths(id INTEGER PRIMARY KEY, process_id INTEGER, path TEXT)",
    "CREATE TABLE site_totals(site_id INTEGER PRIMARY KEY, count INTEGER, total_ns INTEGER, "
    "self_ns INTEGER)",
    "CREATE TABLE stored_frames(set_id INTEGER, start_ns INTEGER, frame_index INTEGER, "
    "duration_ns INTEGER, track_id INTEGER, PRIMARY KEY(set_id, start_ns, frame_index)) "
    "WITHOUT ROWID",
    "CREATE TABLE stored_messages(id INTEGER PRIMARY KEY, track_id INTEGER, time_ns INTEGER, "
    "severity INTEGER, is_marker INTEGER, site_id INTEGER, path TEXT, text TEXT)",
    "CREATE INDEX messages_by_time ON stored_messages(track_id, time_ns)",
    "CREATE TABLE stored_gaps(id INTEGER PRIMARY KEY, process_id INTEGER, track_id INTEGER, "
    "reason INTEGER, start_ns INTEGER, end_ns INTEGER, dropped_events INTEGER)",
    "CREATE TABLE text_blocks(first_id INTEGER PRIMARY KEY, count INTEGER, data BLOB)",
    "CREATE TABLE block_terms(block_id INTEGER PRIMARY KEY, first_text INTEGER, "
    "last_text INTEGER, names BLOB, texts BLOB)",
    "CREATE TABLE packs(id INTEGER PRIMARY KEY, data BLOB)",
    "CREATE TABLE blocks(id INTEGER PRIMARY KEY, kind INTEGER, owner_id INTEGER, "
    "first_ns INTEGER, last_ns INTEGER, count INTEGER, stretch_id INTEGER, pack_id INTEGER, "
    "pack_offset INTEGER, size INTEGER)",
    "CREATE INDEX blocks_by_time ON blocks(kind, owner_id, last_ns, first_ns)",
    "CREATE INDEX blocks_by_stretch ON blocks(stretch_id) WHERE stretch_id IS NOT NULL",
    "CREATE TABLE zone_ends(block_id INTEGER, position INTEGER, site_id INTEGER, "
    "start_ns INTEGER, duration_ns INTEGER, self_ns INTEGER, finished INTEGER, late INTEGER, "
    "PRIMARY KEY(block_id, position)) WITHOUT ROWID",
    "CREATE INDEX late_zones ON zone_ends(start_ns) WHERE late",
    "CREATE TABLE stretches(id INTEGER PRIMARY KEY, parent_id INTEGER, level INTEGER, "
    "clock_id INTEGER, track_id INTEGER, first_ns INTEGER, last_ns INTEGER, has_sites INTEGER, "
    "has_tree INTEGER)",
    "CREATE INDEX stretches_by_parent ON stretches(parent_id)",
    "CREATE TABLE stretch_summaries(stretch_id INTEGER PRIMARY KEY, tree BLOB, sites BLOB)",
    "CREATE TABLE tiles(kind INTEGER, owner_id INTEGER, level INTEGER, position INTEGER, "
    "first_ns INTEGER, last_ns INTEGER, row_count INTEGER, id INTEGER, "
    "PRIMARY KEY(kind, owner_id, level, position)) WITHOUT ROWID",
    "CREATE TABLE tile_data(id INTEGER PRIMARY KEY, data BLOB)",
    "CREATE TABLE open_zones(track_id INTEGER, depth INTEGER, start_ns INTEGER, site_id INTEGER, "
    "label_id INTEGER, PRIMARY KEY(track_id, depth)) WITHOUT ROWID",
    "CREATE TABLE step_runs(id INTEGER PRIMARY KEY, bits INTEGER, count INTEGER, "
    "first_span INTEGER, last_span INTEGER)",
    "CREATE TABLE step_blocks(id INTEGER PRIMARY KEY, data BLOB)",
};

// The SQL twin of Reader::to_capture_time, for a query that has joined the clock as `c`.
std::string capture_time(std::string_view column) {
  return fmt::format(
      "{0} + c.offset_ns + CAST(({0} - c.reference_ns) * c.drift AS INTEGER)\n"
      "    - (SELECT value FROM meta WHERE key = 'origin_ns')",
      column);
}

}  // namespace

std::vector<View> public_views() {
  constexpr std::string_view kClock = "JOIN clocks c ON c.id = p.clock_id";
  return {{"site_stats", R"(SELECT name, sum(count) AS count, sum(total_ns) AS total_ns,
  sum(self_ns) AS self_ns, path, group_name
FROM site_totals JOIN sites ON id = site_id GROUP BY group_name, path, name)"},
          {"frames", fmt::format(R"(SELECT f.set_id, s.name, s.path, f.frame_index,
  {} AS start_ns, f.duration_ns, f.track_id
FROM stored_frames f JOIN frame_sets s ON s.id = f.set_id
  JOIN processes p ON p.id = s.process_id {})",
                                 capture_time("f.start_ns"), kClock)},
          {"messages", fmt::format(R"(SELECT {} AS time_ns, m.text, m.path,
  CASE m.severity WHEN 0 THEN 'debug' WHEN 1 THEN 'info' WHEN 2 THEN 'warning' ELSE 'error' END
    AS severity, m.is_marker, m.track_id, m.site_id, m.id
FROM stored_messages m JOIN tracks t ON t.id = m.track_id
  JOIN processes p ON p.id = t.process_id {})",
                                   capture_time("m.time_ns"), kClock)},
          {"gaps", fmt::format(R"(SELECT g.process_id, g.track_id,
  CASE g.reason WHEN 0 THEN 'overflow' WHEN 1 THEN 'signal' WHEN 2 THEN 'paused' ELSE 'damaged' END
    AS reason,
  {} AS start_ns, g.end_ns - g.start_ns AS duration_ns, g.dropped_events
FROM stored_gaps g JOIN processes p ON p.id = g.process_id {})",
                               capture_time("g.start_ns"), kClock)}};
}

void create_schema(Database& database) {
  database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                               kApplicationId, kFormatVersion));
  for (const char* table : kTables) database.execute(table);
  for (const View& view : public_views()) {
    database.execute(fmt::format("CREATE VIEW {} AS {}", view.name, view.select));
  }
}

void check_schema(Database& database) {
  std::set<std::string, std::less<>> found;
  for (Rows rows = database.query("SELECT sql FROM sqlite_master"); rows.next();) {
    found.emplace(rows.text(0));
  }
  for (const std::string_view table : kTables) {
    if (found.contains(table)) continue;
    const std::size_t name_at = table.find(' ', table.find(' ') + 1) + 1;
    database.fail_damaged(
        fmt::format("'{}' is missing or was changed",
                    table.substr(name_at, table.find_first_of(" (", name_at) - name_at)));
  }
}

}  // namespace tickline::store
