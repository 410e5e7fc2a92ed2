#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/caveats.hpp"
#include "analysis/common/names.hpp"
#include "analysis/flight/triggers.hpp"
#include "analysis/overview/overview.hpp"
#include "analysis/transactions/transaction.hpp"
#include "model/words.hpp"
#include "reports/common_options.hpp"
#include "reports/flight/trigger_output.hpp"
#include "reports/json_writer.hpp"
#include "reports/report.hpp"
#include "reports/text/table.hpp"
#include "reports/text/units.hpp"
#include "store/read/clocks.hpp"
#include "store/read/events.hpp"
#include "store/read/traces.hpp"
#include "store/read/verify.hpp"

namespace tickline::reports {
namespace {

using analysis::Overview;
using store::Catalog;

// Checking a capture of this size takes no time that a user would notice.
constexpr std::int64_t kAlwaysVerifiedBytes = 32 << 20;
constexpr std::size_t kListedRows = 40;
// As quick as that check.
constexpr std::int64_t kMostCountedSteps = 250'000;

struct StepCounts {
  std::int64_t steps = 0;
  std::optional<std::int64_t> transactions;
};

std::int64_t steps_starting_in(store::Reader& reader, TimeRange range) {
  const std::vector<Track>& tracks = reader.catalog().tracks;
  std::int64_t steps = 0;
  for (std::uint32_t id = 0; id < tracks.size(); ++id) {
    if (tracks[id].kind != TrackKind::kSteps) continue;
    store::for_each_span(reader, TrackId{id}, range, [&](const Span&, std::int64_t) { ++steps; });
  }
  return steps;
}

StepCounts count_steps(store::Reader& reader, TimeRange range, bool at_any_cost) {
  const std::int64_t all_steps = store::Traces(reader).step_count();
  const std::int64_t steps =
      range.covers(0, reader.info().duration_ns) ? all_steps : steps_starting_in(reader, range);
  if (all_steps > kMostCountedSteps && !at_any_cost) return {steps};
  std::int64_t transactions = 0;
  analysis::for_each_transaction(reader, [&](const analysis::Transaction& transaction) {
    if (range.contains(transaction.start_ns)) ++transactions;
  });
  return {steps, transactions};
}

std::string info_json(const Catalog& catalog, const Overview& overview, const StepCounts& steps,
                      const std::vector<Trigger>& triggers, std::int64_t size_bytes,
                      const std::vector<Warning>& warnings) {
  JsonWriter json;
  json.begin_object()
      .field("format_version", store::kFormatVersion)
      .field("complete", overview.counts.complete != 0)
      .field("size_bytes", size_bytes);
  for (const auto& [key, member] : store::kMetaKeys) {
    if (member == &store::CaptureInfo::complete || member == &store::CaptureInfo::origin_ns)
      continue;
    json.field(key, overview.counts.*member);
  }
  json.field("sites", catalog.sites.size() - 1);
  json.field("steps", steps.steps).field("transactions", steps.transactions);
  json.objects("triggers", triggers,
               [&](const Trigger& trigger) { write_trigger(json, catalog, trigger); });
  json.objects("clocks", catalog.clocks, [&](const Clock& clock) {
    const auto id = static_cast<ClockId>(&clock - catalog.clocks.data());
    json.field("id", id).field("name", clock.name).field("offset_ns", clock.offset_ns);
    json.field("drift_ppm", clock.drift * 1e6).field("anchor_id", clock.anchor);
    json.field("error_ns", store::error_between(catalog, id, kMainClock));
  });
  json.objects("processes", catalog.processes, [&](const Process& process) {
    const auto id = static_cast<ProcessId>(&process - catalog.processes.data());
    json.field("id", id).field("pid", process.pid).field("name", catalog.display_name(id));
    json.field("command", process.command).field("sort_index", process.sort_index);
    json.field("clock_id", process.clock);
  });
  json.objects("tracks", catalog.tracks, [&](const Track& track) {
    const auto id = static_cast<TrackId>(&track - catalog.tracks.data());
    json.field("id", id).field("process_id", track.process).field("parent_id", track.parent);
    json.field("kind", kind_name(track.kind)).field("tid", track.tid);
    json.field("name", catalog.display_name(id)).field("sort_index", track.sort_index);
  });
  json.objects("frame_sets", overview.frame_sets, [&](const analysis::FrameSetOverview& frames) {
    const FrameSet& set = catalog.frame_sets[raw(frames.set)];
    json.field("id", frames.set).field("process_id", set.process).field("name", set.name);
    json.field("path", set.path).field("count", frames.count);
    json.field("total_ns", frames.total_ns).field("max_ns", frames.max_ns);
    json.field("budget_ns", set.budget_ns);
  });
  json.objects("plots", catalog.plots, [&](const Plot& plot) {
    json.field("id", &plot - catalog.plots.data()).field("process_id", plot.process);
    json.field("name", plot.name).field("path", plot.path).field("unit", unit_name(plot.unit));
    json.field("kind", kind_name(plot.kind)).field("group", plot.group);
  });
  json.objects("groups", catalog.groups, [&](const Group& group) {
    json.field("name", group.name).field("identifier", group.identifier);
    json.field("category", group.category).field("sort_order", group.sort_order);
    json.field("is_verbose", group.is_verbose).field("is_enabled", group.is_enabled);
    json.field("was_ever_off", group.was_ever_off);
  });
  return json.warnings(warnings).end_object().take();
}

std::string counts_text(const Catalog& catalog, const store::CaptureInfo& counts,
                        const StepCounts& steps, std::int64_t size_bytes) {
  std::string text;
  const auto line = [&](std::string_view title, const std::string& content) {
    text += fmt::format("{:<10}{}\n", title, content);
  };
  const auto with_unfinished = [](std::int64_t finished, std::int64_t unfinished) {
    if (unfinished == 0) return format_count(finished);
    return fmt::format("{}, and {} unfinished", format_count(finished), format_count(unfinished));
  };
  line("Capture",
       fmt::format("{}, {}, format version {}", counts.complete != 0 ? "complete" : "INCOMPLETE",
                   format_size(size_bytes), store::kFormatVersion));
  line("Duration", format_duration(counts.duration_ns));
  line("Zones", with_unfinished(counts.zones, counts.unfinished_zones));
  if (counts.spans > 0 || counts.unfinished_spans > 0) {
    line("Spans", with_unfinished(counts.spans, counts.unfinished_spans));
  }
  if (steps.steps > 0) {
    line("Steps", fmt::format("{}, in {}", format_count(steps.steps),
                              steps.transactions
                                  ? format_count(*steps.transactions, "transaction", "transactions")
                                  : "transactions that --verify counts"));
  }
  if (counts.links > 0) line("Links", format_count(counts.links));
  if (!catalog.plots.empty()) {
    line("Plots", fmt::format("{}, with {}", format_count(std::ssize(catalog.plots)),
                              format_count(counts.plot_samples, "sample", "samples")));
  }
  const auto line_if_any = [&](const char* title, std::int64_t count, const char* one,
                               const char* many) {
    if (count > 0) line(title, format_count(count, one, many));
  };
  line_if_any("Go", std::ranges::count(catalog.tracks, TrackKind::kGoroutine, &Track::kind),
              "goroutine", "goroutines");
  line_if_any("Locks", counts.lock_events, "event", "events");
  line_if_any("States", counts.thread_slices, "slice of a thread", "slices of threads");
  line_if_any("Samples", counts.stack_samples, "call stack", "call stacks");
  line_if_any("Memory", counts.allocations, "allocation or free", "allocations and frees");
  if (counts.pauses > 0) line("Pauses", format_count(counts.pauses));
  line_if_any("Loops", counts.loop_events, "event", "events");
  line("Messages", format_count(counts.messages));
  line("Dropped", format_count(counts.dropped_events, "event", "events"));
  if (counts.skipped_events > 0) {
    line("Skipped", format_count(counts.skipped_events, "event", "events"));
  }
  return text;
}

std::string listing(const Table& table, std::size_t rows, const Style& style) {
  if (rows == 0) return "";
  std::string text = "\n" + table.render(style.width);
  if (rows <= kListedRows) return text;
  return text + fmt::format("... and {} more; --json lists them all\n", rows - kListedRows);
}

std::string frame_sets_text(const Catalog& catalog, const Overview& overview, const Style& style) {
  Table table({{"frame set", Table::Align::kLeft}, {"frames"}, {"mean"}, {"worst"}});
  for (std::size_t i = 0; i < std::min(overview.frame_sets.size(), kListedRows); ++i) {
    const analysis::FrameSetOverview& frames = overview.frame_sets[i];
    const FrameSet& set = catalog.frame_sets[raw(frames.set)];
    const bool any = frames.count > 0;
    table.add_row({analysis::full_name(set.path, set.name), format_count(frames.count),
                   any ? format_duration(frames.total_ns / frames.count) : "-",
                   any ? format_duration(frames.max_ns) : "-"});
  }
  return listing(table, overview.frame_sets.size(), style);
}

std::string groups_text(const Catalog& catalog, const Style& style) {
  Table table({{"group", Table::Align::kLeft},
               {"category", Table::Align::kLeft},
               {"recorded", Table::Align::kLeft}});
  for (std::size_t i = 0; i < std::min(catalog.groups.size(), kListedRows); ++i) {
    const Group& group = catalog.groups[i];
    const std::string state = !group.is_enabled    ? "off at the end"
                              : group.was_ever_off ? "part of the time"
                                                   : "throughout";
    table.add_row({group.name, group.category.empty() ? "-" : group.category,
                   group.is_verbose ? state + " (verbose)" : state});
  }
  return listing(table, catalog.groups.size(), style);
}

// Many devices have the same name, so this is what tells their clocks apart.
std::string processes_on(const Catalog& catalog, ClockId clock) {
  const auto first = std::ranges::find(catalog.processes, clock, &Process::clock);
  if (first == catalog.processes.end()) return "-";
  const auto others = std::ranges::count(catalog.processes, clock, &Process::clock) - 1;
  return fmt::format("{} {}{}", first->name, first->pid,
                     others > 0 ? fmt::format(" and {} more", others) : "");
}

std::string clocks_text(const Catalog& catalog, const Style& style) {
  if (catalog.clocks.size() < 2) return "";
  Table table({{"clock", Table::Align::kLeft},
               {"offset"},
               {"drift"},
               {"error bound"},
               {"processes", Table::Align::kLeft}});
  table.add_row(
      {catalog.clocks[0].name, "-", "-", "main clock", processes_on(catalog, kMainClock)});
  for (std::uint32_t id = 1; id < std::min(catalog.clocks.size(), kListedRows); ++id) {
    const Clock& clock = catalog.clocks[id];
    const std::optional<Nanos> error_ns = store::error_between(catalog, ClockId{id}, kMainClock);
    table.add_row({clock.name, format_duration(clock.offset_ns),
                   fmt::format("{:.1f} ppm", clock.drift * 1e6),
                   error_ns ? format_duration(*error_ns) : "unknown: no probes",
                   processes_on(catalog, ClockId{id})});
  }
  return listing(table, catalog.clocks.size(), style);
}

std::string threads_text(const Catalog& catalog, const Style& style) {
  std::vector<TrackId> threads;
  for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id) {
    if (catalog.tracks[id].kind == TrackKind::kThread) threads.push_back(TrackId{id});
  }
  const auto order = [&](TrackId id) {
    const Track& track = catalog[id];
    return std::tuple(catalog[track.process].sort_index, track.process, track.sort_index, id);
  };
  std::sort(threads.begin(), threads.end(),
            [&](TrackId a, TrackId b) { return order(a) < order(b); });
  Table table(
      {{"process", Table::Align::kLeft}, {"pid"}, {"thread", Table::Align::kLeft}, {"tid"}});
  for (std::size_t i = 0; i < std::min(threads.size(), kListedRows); ++i) {
    const Track& track = catalog[threads[i]];
    const bool repeats = i > 0 && catalog[threads[i - 1]].process == track.process;
    table.add_row({repeats ? "" : catalog.display_name(track.process),
                   repeats ? "" : catalog[track.process].pid, catalog.display_name(threads[i]),
                   track.tid});
  }
  return listing(table, threads.size(), style);
}

Query prepare(const Arguments& arguments, const Style& style) {
  const TimeRange range = SelectionRequest(arguments).range();
  return [range, style, verify = arguments.has("verify")](store::Reader& reader) -> Answer {
    const std::int64_t size_bytes = store::capture_bytes(reader);
    if (verify || size_bytes <= kAlwaysVerifiedBytes) store::verify(reader);
    const Catalog& catalog = reader.catalog();
    const Overview overview = analysis::overview(reader, range);
    const std::vector<Warning> warnings = analysis::caveats(reader, {range});
    const StepCounts steps = count_steps(reader, range, verify);
    const std::vector<Trigger> triggers = analysis::read_triggers(reader, range);
    if (style.json)
      return {info_json(catalog, overview, steps, triggers, size_bytes, warnings), warnings};
    return {counts_text(catalog, overview.counts, steps, size_bytes) + trigger_lines(triggers) +
                frame_sets_text(catalog, overview, style) + groups_text(catalog, style) +
                clocks_text(catalog, style) + threads_text(catalog, style),
            warnings};
  };
}

}  // namespace

Report info_report() {
  return {"info",
          "What a capture holds, and whether anything is missing",
          "  tickline info game.tickline\n"
          "  tickline info trace.json.gz --json\n"
          "  tickline info night.tickline --verify",
          {kFromOption,
           kToOption,
           {Option::Kind::kFlag, "verify", "", "Check every block, also of a capture over 32 MiB"}},
          prepare};
}

}  // namespace tickline::reports
