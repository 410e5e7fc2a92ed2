#include "reports/activity/locks_text.hpp"

#include <fmt/core.h>

#include "analysis/common/names.hpp"
#include "analysis/locks/holder.hpp"
#include "context/auto_settings.h"
#include "reports/activity/activity_json.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::Blocking;
using analysis::LockRow;

constexpr Table::Align kLeft = Table::Align::kLeft;

void append(std::vector<std::string>& cells, const store::ZoneStats& stats) {
  for (const Nanos duration_ns : {stats.total_ns, stats.percentile_ns(990), stats.max_ns})
    cells.push_back(stats.count > 0 ? format_duration(duration_ns) : "-");
}

class Sections {
 public:
  Sections(store::Reader& reader, const RowLimit& limit)
      : reader_(reader), limit_(limit), threads_(reader.catalog()) {}

  std::string locks(const std::vector<LockRow>& rows) const {
    const bool any_failed = std::any_of(rows.begin(), rows.end(), [](const LockRow& row) {
      return row.failures > 0 || row.timeouts > 0;
    });
    std::vector<Table::Column> columns{{"lock", kLeft}, {"acquired"}, {"contended"},
                                       {"waited"},      {"p99"},      {"max"},
                                       {"held"},        {"p99"},      {"max"}};
    if (any_failed) columns.insert(columns.end(), {{"failed"}, {"timed out"}});
    Table table(columns);
    for (const LockRow& row : limit_.shown(rows)) {
      const Lock& lock = reader_.catalog()[row.lock];
      const std::optional<double> share = contended_share(lock, row);
      std::vector<std::string> cells{
          name(row.lock),
          (lock.path == TL_AUTO_LOCK_PATH ? ">= " : "") + format_count(row.acquisitions),
          share ? fmt::format("{:.1f}%", 100 * *share) : "-"};
      append(cells, row.waits);
      append(cells, row.holds);
      if (any_failed)
        cells.insert(cells.end(), {format_count(row.failures), format_count(row.timeouts)});
      table.add_row(std::move(cells));
    }
    return limit_.section("", table, rows.size());
  }

  std::string conditions(const std::vector<LockRow>& rows) const {
    Table table({{"condition", kLeft},
                 {"waits"},
                 {"waited"},
                 {"p99"},
                 {"max"},
                 {"failed"},
                 {"timed out"},
                 {"notified"}});
    for (const LockRow& row : limit_.shown(rows)) {
      std::vector<std::string> cells{name(row.lock), format_count(row.waits.count)};
      append(cells, row.waits);
      cells.insert(cells.end(), {format_count(row.failures), format_count(row.timeouts),
                                 format_count(row.notifications)});
      table.add_row(std::move(cells));
    }
    return limit_.section("", table, rows.size());
  }

  std::string blockings(const std::vector<LockRow>& rows) const {
    std::vector<std::pair<LockId, const Blocking*>> all;
    for (const LockRow& row : rows) {
      for (const Blocking& blocking : row.blockings) all.emplace_back(row.lock, &blocking);
    }
    std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) {
      return a.second->total_ns > b.second->total_ns;
    });
    Table table(
        {{"lock", kLeft}, {"holder", kLeft}, {"waiter", kLeft}, {"waits"}, {"waited"}, {"max"}});
    for (const auto& [lock, blocking] : limit_.shown(all)) {
      table.add_row({name(lock), blocking->holder ? threads_[*blocking->holder] : "(not recorded)",
                     threads_[blocking->waiter], format_count(blocking->count),
                     format_duration(blocking->total_ns), format_duration(blocking->max_ns)});
    }
    return limit_.section("Who made whom wait", table, all.size());
  }

  std::string longest(const std::vector<analysis::HeldUpWait>& waits) const {
    Table table({{"lock", kLeft},
                 {"waited"},
                 {"at"},
                 {"waiter", kLeft},
                 {"in zone", kLeft},
                 {"holder", kLeft},
                 {"in zone", kLeft}});
    for (const auto& [wait, holder] : limit_.shown(waits)) {
      table.add_row({name(wait.lock), format_duration(analysis::length_ns(wait)),
                     format_duration(wait.start_ns), threads_[wait.track],
                     innermost(analysis::zones_around(reader_, wait)),
                     holder ? threads_[holder->track] : "(not recorded)",
                     holder ? innermost(analysis::holder_zones(reader_, wait, *holder)) : "-"});
    }
    return limit_.section("Longest waits", table, waits.size());
  }

  std::string open(const std::vector<analysis::OpenLockEvent>& events) const {
    Table table({{"thread", kLeft},
                 {"state", kLeft},
                 {"lock", kLeft},
                 {"address"},
                 {"since"},
                 {"in zone", kLeft},
                 {"held by", kLeft}});
    for (const auto& [event, holder, is_deadlocked] : limit_.shown(events)) {
      const std::string state = is_deadlocked ? "DEADLOCKED" : event.is_wait() ? "waits" : "holds";
      table.add_row({threads_[event.track], event.is_shared ? state + " (shared)" : state,
                     name(event.lock), address_text(event.address), format_duration(event.start_ns),
                     innermost(analysis::zones_around(reader_, event)),
                     holder ? threads_[holder->track] : "-"});
    }
    const std::int64_t deadlocked = std::count_if(
        events.begin(), events.end(), [](const auto& event) { return event.is_deadlocked; });
    const std::string title = deadlocked == 0
                                  ? "Held or awaited at the end"
                                  : fmt::format("Held or awaited at the end: a deadlock stops {}",
                                                format_count(deadlocked, "thread", "threads"));
    return limit_.section(title, table, events.size());
  }

 private:
  std::string name(LockId id) const {
    return analysis::full_name(reader_.catalog()[id].path, reader_.catalog()[id].name);
  }

  std::string innermost(const std::vector<SiteId>& zones) const {
    if (zones.empty()) return "-";
    const Site& site = reader_.catalog()[zones.back()];
    return analysis::full_name(site.path, site.name);
  }

  store::Reader& reader_;
  const RowLimit& limit_;
  ThreadTitles threads_;
};

}  // namespace

std::optional<double> contended_share(const Lock& lock, const LockRow& row) {
  if (row.acquisitions == 0 || lock.path == TL_AUTO_LOCK_PATH) return std::nullopt;
  // A wait may lack its hold, at the end of a range or under a minimum duration.
  return static_cast<double>(std::min(row.successful_waits, row.acquisitions)) /
         static_cast<double>(row.acquisitions);
}

std::string locks_text(store::Reader& reader, const analysis::Locks& locks, const RowLimit& limit) {
  const Sections sections(reader, limit);
  return sections_or(sections.locks(locks.locks) + sections.blockings(locks.locks) +
                         sections.longest(locks.longest_waits) +
                         sections.conditions(locks.conditions) + sections.open(locks.open),
                     reader.info().lock_events > 0
                         ? "No locks match.\n"
                         : "The capture has no locks. Use tickline::Mutex in place of std::mutex, "
                           "annotate any lock with tl_lock_acquired, or record with --auto.\n");
}

}  // namespace tickline::reports
