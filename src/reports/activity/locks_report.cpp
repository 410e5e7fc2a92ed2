#include "analysis/common/caveats.hpp"
#include "reports/activity/activity_json.hpp"
#include "reports/activity/locks_text.hpp"
#include "reports/common_options.hpp"

namespace tickline::reports {
namespace {

using analysis::LockRow;
using store::Catalog;

// Each needs the zones of two threads.
constexpr std::int64_t kMaxLongestWaits = 1000;

void write_durations(JsonWriter& json, std::string_view key, const store::ZoneStats& stats) {
  json.key(key).begin_object().field("count", stats.count).field("total_ns", stats.total_ns);
  json.field("p50_ns", stats.percentile_ns(500)).field("p99_ns", stats.percentile_ns(990));
  json.field("max_ns", stats.max_ns).end_object();
}

void write_row(JsonWriter& json, const Catalog& catalog, const LockRow& row,
               const RowLimit& limit) {
  const Lock& lock = catalog[row.lock];
  json.field("name", lock.name).field("path", lock.path);
  if (lock.is_condition) {
    json.field("notifications", row.notifications);
  } else {
    json.field("acquisitions", row.acquisitions).field("contended", row.successful_waits);
    json.field("contended_share", contended_share(lock, row));
    write_durations(json, "holds", row.holds);
  }
  write_durations(json, "waits", row.waits);
  json.field("failures", row.failures).field("timeouts", row.timeouts);
  json.objects("waiters", limit.shown(row.blockings), [&](const analysis::Blocking& blocking) {
    json.field("track_id", blocking.waiter).field("thread", catalog.display_name(blocking.waiter));
    json.field("holder_track_id", blocking.holder).key("holder");
    blocking.holder ? json.value(catalog.display_name(*blocking.holder)) : json.value(nullptr);
    json.field("count", blocking.count).field("total_ns", blocking.total_ns);
    json.field("max_ns", blocking.max_ns);
  });
  json.field("hidden_rows", limit.hidden(row.blockings.size()));
}

std::string locks_json(store::Reader& reader, const analysis::Locks& locks, const RowLimit& limit,
                       const std::vector<Warning>& warnings) {
  JsonWriter json;
  const auto write = [&](const LockRow& row) { write_row(json, reader.catalog(), row, limit); };
  json.begin_object().objects("locks", limit.shown(locks.locks), write);
  json.objects("conditions", limit.shown(locks.conditions), write);
  json.objects("longest_waits", limit.shown(locks.longest_waits), [&](const auto& one) {
    write_lock_event(json, reader, one.wait);
    write_holder(json, reader, one.wait, one.holder);
  });
  json.objects("open", limit.shown(locks.open), [&](const analysis::OpenLockEvent& one) {
    write_lock_event(json, reader, one.event);
    write_holder(json, reader, one.event, one.holder);
    json.field("is_deadlocked", one.is_deadlocked);
  });
  json.field("deadlock", std::any_of(locks.open.begin(), locks.open.end(),
                                     [](const auto& one) { return one.is_deadlocked; }));
  json.field("hidden_rows", limit.hidden(locks.locks.size()) +
                                limit.hidden(locks.conditions.size()) +
                                limit.hidden(locks.open.size()));
  return json.warnings(warnings).end_object().take();
}

Query prepare(const Arguments& arguments, const Style& style) {
  const SelectionRequest request(arguments);
  const RowLimit limit(arguments, style);
  const std::string pattern = arguments.text("filter").value_or("");
  const std::int64_t longest = arguments.count("longest").value_or(10);
  if (longest > kMaxLongestWaits) arguments.reject("longest", "at most 1000");
  return [=](store::Reader& reader) -> Answer {
    const analysis::Locks locks = analysis::locks(
        reader, {request.resolve(reader.catalog()), pattern, static_cast<std::size_t>(longest)});
    // A holder may be any thread.
    const std::vector<Warning> warnings = analysis::caveats(reader, {request.range()});
    return {
        style.json ? locks_json(reader, locks, limit, warnings) : locks_text(reader, locks, limit),
        warnings};
  };
}

}  // namespace

Report locks_report() {
  using Kind = Option::Kind;
  return {"locks",
          "Who waited for which lock, who held it, and what is still held at the end",
          "  tickline locks game.tickline\n"
          "  tickline locks game.tickline --thread render --filter assets --longest 3\n"
          "  tickline locks hung.tickline --json",
          {{Kind::kValue, "filter", "TEXT", "Only locks whose name holds this; * is a wildcard"},
           {Kind::kValue, "longest", "N", "List the N longest waits (default: 10)"},
           kThreadOption,
           kTrackOption,
           kFromOption,
           kToOption,
           kRowLimitOption},
          prepare};
}

}  // namespace tickline::reports
