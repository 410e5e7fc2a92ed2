#include "store/read/catalog.hpp"

#include <algorithm>

#include "model/utf8.hpp"
#include "store/clock_mapping.hpp"

namespace tickline::store {
namespace {

// The writer stores only UTF-8, but anybody can edit a capture.
std::string text_at(const Rows& row, int column) {
  const std::string_view text = row.text(column);
  return is_utf8(text) ? std::string(text) : repair_utf8(text);
}

template <typename Item, typename Parse>
void load_table(Rows rows, std::vector<Item>& items, Parse parse) {
  while (rows.next()) {
    expect_intact(rows.integer(0) == std::ssize(items), "a row of a table is missing");
    items.push_back(parse(rows));
  }
}

CaptureInfo load_info(Database& database) {
  CaptureInfo info;
  for (const auto& [key, member] : kMetaKeys) {
    Rows row = database.query("SELECT value FROM meta WHERE key = ?", std::string_view(key));
    expect_intact(row.next(), "a row of 'meta' is missing");
    info.*member = row.integer(0);
    expect_intact(info.*member >= 0 || member == &CaptureInfo::origin_ns, "a count is negative");
  }
  return info;
}

Clock clock_from(const Rows& row) {
  Clock clock{text_at(row, 1), row.integer(2), row.integer(3), row.real(4),
              std::max<Nanos>(row.integer(5), 0)};
  expect_intact(is_plausible(clock), "a clock's drift is not plausible");
  if (!row.is_null(6)) clock.anchor = row.get<ClockId>(6);
  clock.identity = row.get<std::uint64_t>(7);
  if (!row.is_null(8)) clock.wall_offset_ns = row.integer(8);
  return clock;
}

// An anchor may be a later clock, so there could be a cycle.
void check_anchors(const std::vector<Clock>& clocks) {
  std::vector<std::size_t> first_walks(clocks.size());
  for (std::size_t walk = 1; walk <= clocks.size(); ++walk) {
    for (std::size_t at = walk - 1; first_walks[at] == 0;) {
      first_walks[at] = walk;
      const std::optional<ClockId> anchor = clocks[at].anchor;
      if (!anchor) break;
      at = checked_id<std::size_t>(raw(*anchor), clocks);
      expect_intact(first_walks[at] != walk, "a clock is its own anchor");
    }
  }
}

Plot plot_from(const Rows& row, const Catalog& all) {
  Plot plot{.process = checked_id<ProcessId>(row.integer(1), all.processes),
            .name = text_at(row, 2),
            .path = text_at(row, 3),
            .unit = row.get<PlotUnit>(4),
            .kind = row.get<PlotKind>(5),
            .group = text_at(row, 6),
            .starts_at_zero = row.get<bool>(9)};
  if (!row.is_null(7)) plot.frame_set = checked_id<FrameSetId>(row.integer(7), all.frame_sets);
  if (!row.is_null(8)) plot.partner = checked_id<PlotId>(row.integer(8), all.plots);
  return plot;
}

std::vector<Group> load_groups(Database& database) {
  std::vector<Group> groups;
  for (Rows row = database.query("SELECT * FROM stat_groups ORDER BY category, sort_order, name");
       row.next();) {
    groups.push_back({text_at(row, 0), text_at(row, 1), text_at(row, 2), row.integer(3),
                      row.get<bool>(4), row.get<bool>(5), row.get<bool>(6)});
  }
  return groups;
}

}  // namespace

Catalog Catalog::load(Database& database) {
  Catalog all{.info = load_info(database)};
  for (Rows row = database.query("SELECT code, message, count FROM warnings"); row.next();) {
    all.warnings.push_back({text_at(row, 0), text_at(row, 1), row.integer(2)});
  }
  load_table(database.query("SELECT * FROM clocks"), all.clocks, clock_from);
  check_anchors(all.clocks);
  load_table(database.query("SELECT * FROM processes"), all.processes, [&](const Rows& row) {
    return Process{text_at(row, 1), text_at(row, 2), text_at(row, 3), row.integer(4),
                   checked_id<ClockId>(row.integer(5), all.clocks)};
  });
  load_table(database.query("SELECT * FROM tracks"), all.tracks, [&](const Rows& row) {
    Track track{checked_id<ProcessId>(row.integer(1), all.processes), row.get<TrackKind>(2),
                text_at(row, 3), text_at(row, 4), row.integer(5)};
    // Only an earlier track can be the parent, so there are no cycles.
    if (!row.is_null(6)) track.parent = checked_id<TrackId>(row.integer(6), all.tracks);
    return track;
  });
  load_table(database.query("SELECT * FROM sites"), all.sites, [](const Rows& row) {
    return Site{text_at(row, 1), text_at(row, 2), text_at(row, 3),           text_at(row, 4),
                text_at(row, 5), text_at(row, 6), row.get<std::uint32_t>(7), row.get<SiteRole>(8)};
  });
  load_table(database.query("SELECT * FROM frame_sets"), all.frame_sets, [&](const Rows& row) {
    return FrameSet{checked_id<ProcessId>(row.integer(1), all.processes), text_at(row, 2),
                    text_at(row, 3), std::clamp<Nanos>(row.integer(4), 0, kMaxTime)};
  });
  load_table(database.query("SELECT * FROM plots"), all.plots,
             [&](const Rows& row) { return plot_from(row, all); });
  load_table(database.query("SELECT * FROM locks"), all.locks, [&](const Rows& row) {
    return Lock{checked_id<ProcessId>(row.integer(1), all.processes), text_at(row, 2),
                text_at(row, 3), row.get<bool>(4)};
  });
  load_table(database.query("SELECT * FROM loops"), all.loops, [&](const Rows& row) {
    Loop loop{checked_id<ProcessId>(row.integer(1), all.processes),
              checked_id<SiteId>(row.integer(2), all.sites),
              static_cast<std::uint64_t>(row.integer(3))};
    if (!row.is_null(4)) loop.intervals = checked_id<PlotId>(row.integer(4), all.plots);
    return loop;
  });
  all.groups = load_groups(database);
  load_table(
      database.query("SELECT * FROM message_paths"), all.message_paths, [&](const Rows& row) {
        return MessagePath{checked_id<ProcessId>(row.integer(1), all.processes), text_at(row, 2)};
      });
  expect_intact(!all.clocks.empty() && !all.sites.empty(), "a table is empty");
  return all;
}

std::string Catalog::display_name(TrackId id) const {
  const Track& track = (*this)[id];
  // A goroutine's name is its function. A track without an id is shared by many.
  if (track.kind == TrackKind::kGoroutine) {
    return (track.tid.empty() ? "more " : "G" + track.tid + " ") + track.name;
  }
  if (!track.name.empty()) return track.name;
  if (track.kind == TrackKind::kAsync) return "async";
  if (track.kind == TrackKind::kFiber) return track.tid.empty() ? "fiber" : "fiber " + track.tid;
  if (track.kind == TrackKind::kSteps) {
    // Only one step up, so that a chain of tracks cannot recurse deeply.
    const bool has_owner = track.parent && (*this)[*track.parent].kind != TrackKind::kSteps;
    return has_owner ? display_name(*track.parent) + " (steps)" : "steps";
  }
  const Track& owner = track.parent ? (*this)[*track.parent] : track;
  std::string name = !owner.name.empty()  ? owner.name
                     : !owner.tid.empty() ? "thread " + owner.tid
                                          : "thread";
  if (track.kind == TrackKind::kOverflow) name += " (overlapping)";
  if (track.kind == TrackKind::kExplicit) name += " (explicit times)";
  return name;
}

std::string Catalog::display_name(ProcessId id) const {
  const Process& process = (*this)[id];
  if (!process.name.empty()) return process.name;
  return process.pid.empty() ? "process" : "process " + process.pid;
}

}  // namespace tickline::store
