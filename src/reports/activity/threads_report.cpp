#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/caveats.hpp"
#include "analysis/threads/threads.hpp"
#include "reports/activity/activity_reports.hpp"
#include "reports/common_options.hpp"
#include "reports/json_writer.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::ThreadActivity;
using store::Catalog;

void write_thread(JsonWriter& json, const Catalog& catalog, const ThreadActivity& thread) {
  const Track& track = catalog[thread.track];
  json.field("track_id", thread.track).field("thread", catalog.display_name(thread.track));
  json.field("tid", track.tid).field("pid", catalog[track.process].pid);
  json.field("running_ns", thread.time_ns(ThreadState::kRunning));
  json.field("preempted_ns", thread.time_ns(ThreadState::kPreempted));
  json.field("sleeping_ns", thread.time_ns(ThreadState::kSleeping));
  json.field("syscall_ns", thread.time_ns(ThreadState::kInSystemCall));
  json.field("switches", thread.preemptions + thread.sleeps);
  json.field("preemptions", thread.preemptions).field("sleeps", thread.sleeps);
  json.field("migrations", thread.migrations).key("longest_preemption");
  if (thread.longest_preemption_ns == 0) {
    json.value(nullptr);
  } else {
    json.begin_object().field("start_ns", thread.longest_preemption_start_ns);
    json.field("duration_ns", thread.longest_preemption_ns).end_object();
  }
  json.objects("cores", thread.running_ns_by_core, [&](const auto& core) {
    json.field("core", core.first).field("running_ns", core.second);
  });
}

// As in "0-3,8".
std::string cores_text(const std::map<std::uint32_t, Nanos>& cores) {
  std::string text;
  for (const auto& [core, running_ns] : cores) {
    if (core == 0 || !cores.contains(core - 1)) {
      text += fmt::format("{}{}", text.empty() ? "" : ",", core);
    } else if (!cores.contains(core + 1)) {
      text += fmt::format("-{}", core);
    }
  }
  return text.empty() ? "-" : text;
}

std::string threads_text(const Catalog& catalog, const std::vector<ThreadActivity>& threads,
                         const RowLimit& limit) {
  const ThreadTitles titles(catalog);
  const bool has_goroutines = std::ranges::any_of(threads, [&](const ThreadActivity& thread) {
    return catalog[thread.track].kind == TrackKind::kGoroutine;
  });
  std::vector<Table::Column> columns{{"thread", Table::Align::kLeft},
                                     {"running"},
                                     {"share"},
                                     {has_goroutines ? "runnable" : "preempted"},
                                     {"longest"},
                                     {"sleeping"},
                                     {"preemptions"},
                                     {"sleeps"},
                                     {"migrations"},
                                     {"cores", Table::Align::kLeft}};
  constexpr std::ptrdiff_t kAfterSleeping = 6;
  if (has_goroutines) columns.insert(columns.begin() + kAfterSleeping, {"syscall"});
  Table table(std::move(columns));
  for (const ThreadActivity& thread : limit.shown(threads)) {
    const Nanos running_ns = thread.time_ns(ThreadState::kRunning);
    std::vector<std::string> row{
        titles[thread.track],
        format_duration(running_ns),
        format_share(running_ns, thread.known_ns()),
        format_duration(thread.time_ns(ThreadState::kPreempted)),
        thread.longest_preemption_ns > 0 ? format_duration(thread.longest_preemption_ns) : "-",
        format_duration(thread.time_ns(ThreadState::kSleeping)),
        format_count(thread.preemptions),
        format_count(thread.sleeps),
        format_count(thread.migrations),
        cores_text(thread.running_ns_by_core)};
    if (has_goroutines) {
      row.insert(row.begin() + kAfterSleeping,
                 format_duration(thread.time_ns(ThreadState::kInSystemCall)));
    }
    table.add_row(std::move(row));
  }
  return sections_or(limit.section("", table, threads.size()),
                     catalog.info.thread_slices > 0
                         ? "No thread's state is known for this selection.\n"
                         : "The capture has no context switches. `tickline record` adds them on "
                           "Linux where perf_event_open is allowed, and otherwise says why not.\n");
}

Query prepare(const Arguments& arguments, const Style& style) {
  const SelectionRequest request(arguments);
  const RowLimit limit(arguments, style);
  return [=](store::Reader& reader) -> Answer {
    const store::Selection selection = request.resolve(reader.catalog());
    const std::vector<ThreadActivity> threads = analysis::thread_activities(reader, selection);
    const std::vector<Warning> warnings = analysis::caveats(reader, selection);
    if (!style.json) return {threads_text(reader.catalog(), threads, limit), warnings};
    JsonWriter json;
    json.begin_object().objects("threads", limit.shown(threads), [&](const ThreadActivity& thread) {
      write_thread(json, reader.catalog(), thread);
    });
    json.field("hidden_rows", limit.hidden(threads.size()));
    return {json.warnings(warnings).end_object().take(), warnings};
  };
}

}  // namespace

Report threads_report() {
  return {"threads",
          "How long each thread ran, was preempted and slept, and on which cores",
          "  tickline threads game.tickline\n"
          "  tickline threads game.tickline --from 2s --to 2.1s --thread render --json",
          {kThreadOption,
           kTrackOption,
           {Option::Kind::kValue, "from", "TIME", "Only the time from here on, such as 1.5s"},
           {Option::Kind::kValue, "to", "TIME", "Only the time before this"},
           kRowLimitOption},
          prepare};
}

}  // namespace tickline::reports
