// What lies behind one mark of a track's lane.

#include "analysis/locks/holder.hpp"
#include "analysis/threads/threads.hpp"
#include "analysis/timeline/item.hpp"
#include "model/step_words.hpp"
#include "model/words.hpp"
#include "reports/activity/activity_json.hpp"
#include "reports/viewer/viewer_reports.hpp"
#include "store/read/stacks.hpp"
#include "store/read/traces.hpp"
#include "store/read/zone_summaries.hpp"

namespace tickline::reports {
namespace {

using analysis::Step;
using store::LaneKind;

void write_histogram(JsonWriter& json, store::Reader& reader, SiteId site) {
  store::SiteTable table = store::stats_by_site(reader, {});
  const store::ZoneStats& stats = table[site];
  json.key("histogram");
  if (stats.count == 0) {
    json.value(nullptr);
    return;
  }
  json.begin_object()
      .field("count", stats.count)
      .field("min_ns", stats.min_ns)
      .field("max_ns", stats.max_ns);
  json.field("p50_ns", stats.percentile_ns(500)).field("p99_ns", stats.percentile_ns(990));
  json.objects("buckets", stats.histogram.cells(), [&](const store::Histogram::Cell& cell) {
    json.field("low_ns", store::Histogram::lowest_ns(cell.bucket));
    json.field("high_ns", store::Histogram::highest_ns(cell.bucket)).field("count", cell.count);
  });
  json.end_object();
}

void write_states(JsonWriter& json, const analysis::ThreadActivity& activity) {
  json.key("states");
  if (activity.known_ns() == 0) {
    json.value(nullptr);
    return;
  }
  json.begin_object().field("running_ns", activity.time_ns(ThreadState::kRunning));
  json.field("preempted_ns", activity.time_ns(ThreadState::kPreempted));
  json.field("sleeping_ns", activity.time_ns(ThreadState::kSleeping));
  json.field("syscall_ns", activity.time_ns(ThreadState::kInSystemCall)).end_object();
}

void write_zone(JsonWriter& json, store::Reader& reader, store::Lane lane,
                const analysis::Item& item) {
  const Site& site = reader.catalog()[item.site];
  json.field("self_ns", item.self_ns).field("finished", item.finished).field("label", item.label);
  json.key("site").begin_object().field("id", item.site);
  json.field("name", site.name).field("path", site.path).field("group", site.group);
  json.field("role", role_name(site.role)).field("category", site.category);
  json.field("file", site.file).field("line", site.line).field("function", site.function);
  json.end_object();
  write_attributes(json, item.attributes);
  if (item.span_index) {
    store::find_step_of_span(reader, *item.span_index, [&](const store::StoredStep& step) {
      json.field("trace_id", trace_id_text(step.trace)).field("step_id", step_id_text(step.id));
    });
  }
  const TimeRange range{item.start_ns, saturating_add(item.start_ns, item.duration_ns)};
  write_states(json, lane.kind == LaneKind::kZones
                         ? analysis::thread_activity(reader, TrackId{lane.owner}, range)
                         : analysis::ThreadActivity{});
}

void write_sample(JsonWriter& json, store::Reader& reader, const StackSample& sample) {
  store::Stacks stacks(reader);
  std::vector<SymbolId> symbols = stacks.symbols(sample.stack);
  std::reverse(symbols.begin(), symbols.end());
  json.field("cpu_ns", sample.cpu_ns).field("page_faults", sample.page_faults);
  json.objects("stack", symbols, [&](SymbolId id) {
    const Symbol& symbol = stacks[id];
    json.field("function", symbol.function).field("module", symbol.module);
    json.field("file", symbol.file).field("line", symbol.line);
  });
}

void write_item(JsonWriter& json, store::Reader& reader, store::Lane lane,
                const store::Mark& mark) {
  const TrackId track{lane.owner};
  json.field("lane", lane_id(lane)).field("kind", kind_name(lane.kind));
  if (lane.kind == LaneKind::kLocks) {
    const LockEvent event = analysis::lock_event_of(reader, track, mark);
    write_lock_event(json, reader, event);
    write_holder(json, reader, event,
                 event.is_wait() ? analysis::find_holder(reader, event) : std::nullopt);
    return;
  }
  json.field("track_id", track).field("thread", reader.catalog().display_name(track));
  json.field("row", mark.row).field("start_ns", mark.peak_start_ns);
  json.field("duration_ns", mark.peak_duration_ns);
  if (lane.kind == LaneKind::kStates) {
    json.field("state", state_name(static_cast<ThreadState>(mark.row))).field("core", mark.key);
  } else if (lane.kind == LaneKind::kSamples) {
    write_sample(json, reader, analysis::stack_sample_of(reader, track, mark));
  } else {
    write_zone(json, reader, lane, analysis::item_of(reader, lane, mark));
  }
}

Query prepare_item(const Arguments& arguments, const Style&) {
  const std::optional<std::int64_t> span_index = arguments.count("span");
  const auto given_row = static_cast<std::uint32_t>(
      span_index ? 0 : std::min<Nanos>(required_count(arguments, "row"), kMaxZoneDepth));
  const Nanos time_ns = required_time(arguments, "time");
  const Step step = arguments.choice<Step>("step", {{"here", Step::kHere},
                                                    {"parent", Step::kParent},
                                                    {"child", Step::kChild},
                                                    {"previous", Step::kPrevious},
                                                    {"next", Step::kNext}});
  const bool with_histogram = arguments.count("histogram").value_or(0) != 0;
  return [=, id = arguments.text("lane").value_or("")](store::Reader& reader) -> Answer {
    const store::Lane lane = parse_lane(id, reader.catalog());
    if (!store::is_of_track(lane.kind)) throw UsageError("'lane' is not a lane of a track");
    if (span_index && lane.kind != LaneKind::kSpans)
      throw UsageError("'span' needs a lane of spans");
    const std::optional<std::uint32_t> row =
        span_index ? analysis::row_of_span(reader, TrackId{lane.owner}, *span_index, time_ns)
                   : given_row;
    const std::optional<store::Mark> mark =
        row ? analysis::find_mark(reader, lane, *row, time_ns, step) : std::nullopt;
    JsonWriter json;
    json.begin_object().key("item");
    if (!mark) return {json.value(nullptr).end_object().take()};
    write_item(json.begin_object(), reader, lane, *mark);
    json.end_object();
    if (with_histogram && store::has_sites(lane.kind))
      write_histogram(json, reader, store::checked_id<SiteId>(mark->key, reader.catalog().sites));
    return {json.end_object().take()};
  };
}

}  // namespace

Report item_report() {
  return viewer_report("item", {"lane", "row", "span", "time", "step", "histogram"}, prepare_item);
}

}  // namespace tickline::reports
