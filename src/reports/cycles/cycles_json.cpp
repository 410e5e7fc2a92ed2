#include <fmt/core.h>

#include "reports/cycles/cycles_output.hpp"
#include "reports/cycles/loop_request.hpp"

namespace tickline::reports {
namespace {

using analysis::CycleClass;
using analysis::CycleRecord;
using analysis::LoopSummary;
using analysis::UnderrunCause;

// Null if there are no values. `write` takes a key's stem and a value.
template <typename Write>
void write_spread(JsonWriter& json, const char* key, const store::ZoneStats& values, Write write) {
  if (values.count == 0) {
    json.field(key, nullptr);
    return;
  }
  json.key(key).begin_object().field("count", values.count);
  write("mean", values.total_ns / values.count);
  write("min", values.min_ns);
  for (const auto& [stem, per_mille] :
       {std::pair("p50", 500), {"p90", 900}, {"p99", 990}, {"p99_9", 999}}) {
    write(stem, values.percentile_ns(per_mille));
  }
  write("max", values.max_ns);
  json.end_object();
}

void write_record(JsonWriter& json, const CycleRecord& record) {
  json.field("start_ns", record.range.from_ns);
  json.field("duration_ns", record.range.to_ns - record.range.from_ns);
  json.field("cycles", record.times.count).field("active_ns", record.times.total_ns);
  json.field("underruns", record.count(CycleClass::kUnderrun));
  json.field("ran_long", record.count(UnderrunCause::kRanLong));
  json.field("called_late", record.count(UnderrunCause::kCalledLate));
  json.field("overruns", record.count(CycleClass::kOverrun));
  json.field("reported_underruns", record.reported_underruns);
  json.field("cold_starts", record.count(CycleClass::kColdStart));
  json.field("warmup_cycles", record.count(CycleClass::kWarmUp));
  json.field("offline_cycles", record.count(CycleClass::kOffline));
  json.field("unknown_cycles", record.count(CycleClass::kUnknown));
  json.field("unknown_ns", record.unknown_ns).field("split_cycles", record.split_cycles);
  for (const analysis::LoopMeasure measure : analysis::kLoopMeasures) {
    json.field(fmt::format("{}_histogram", analysis::kMeasureNames[measure]),
               record.histograms[measure].text());
  }
  const auto write_time = [&](const char* stem, Nanos time_ns) {
    json.field(fmt::format("{}_ns", stem), time_ns);
  };
  write_spread(json, "cycle_time", record.times, write_time);
  write_spread(json, "jitter", record.jitter, write_time);
  write_spread(json, "load", record.load_ppm, [&](const char* stem, std::int64_t ppm) {
    json.field(stem, static_cast<double>(ppm) / 1e6);
  });
}

void write_setting(JsonWriter& json, const store::Catalog& catalog,
                   const analysis::LoopSource& source, const LoopSummary& summary) {
  json.objects("threads", summary.tracks, [&](TrackId track) {
    json.field("track_id", track).field("thread", catalog.display_name(track));
    json.field("tid", catalog[track].tid);
  });
  json.field("period_ns", summary.period_ns).field("period_varies", summary.does_period_vary);
  json.field("period_from", source.loop               ? "program"
                            : source.is_period_median ? "median"
                                                      : "option");
  json.field("frame_count", summary.frame_count).field("sample_rate_hz", summary.sample_rate_hz);
}

template <typename Item, typename WriteFields>
void write_newest(JsonWriter& json, std::string_view key, const analysis::Newest<Item>& items,
                  WriteFields write_fields) {
  json.objects(key, items.kept(), write_fields)
      .field(fmt::format("hidden_{}", key), items.hidden());
}

void write_event(JsonWriter& json, const analysis::CycleEvent& event) {
  json.field("kind", class_name(event.kind)).field("index", event.index);
  json.field("time_ns", event.start_ns).field("duration_ns", event.duration_ns);
  json.field("period_ns", event.period_ns).field("work_ns", event.work_ns);
  json.field("track_id", event.track);
  if (event.kind == CycleClass::kUnderrun) json.field("cause", cause_name(event.cause));
}

void write_trend_point(JsonWriter& json, const analysis::TrendPoint& point) {
  write_event(json, point.longest);
  json.field("min_ns", point.min_ns);
  if (!point.max_load) return;
  json.key("busiest").begin_object().field("load", point.max_load);
  json.field("time_ns", point.busiest.wake_ns).field("track_id", point.busiest.track);
  json.field("duration_ns", point.busiest.work_ns).end_object();
}

void write_wake_ups(JsonWriter& json, const analysis::WakeUps& wake_ups) {
  const auto write_outlier = [&](const analysis::Outlier& outlier) {
    json.field("time_ns", outlier.time_ns).field("interval_ns", outlier.interval_ns);
    json.field("gap_ns", outlier.gap_ns);
  };
  write_newest(json, "outliers", wake_ups.outliers, write_outlier);
  write_newest(json, "peaks", wake_ups.peaks, write_outlier);
  json.field("wake_up_bin_ns", wake_ups.jiffy_ns);
  write_newest(json, "wake_up_histograms", wake_ups.histograms, [&](const auto& histogram) {
    json.field("start_ns", histogram.start_ns).field("end_ns", histogram.end_ns);
    json.objects("bins", histogram.jiffies.cells(), [&](const auto& cell) {
      json.field("interval_ns", cell.index * wake_ups.jiffy_ns).field("count", cell.count);
    });
  });
}

}  // namespace

void write_violations(JsonWriter& json, const store::Catalog& catalog, const LoopSummary& summary) {
  json.field("violation_count", summary.violation_count());
  json.objects("violations", summary.violations, [&](const analysis::ViolationGroup& group) {
    json.field("kind", kind_name(group.worst.kind)).field("name", group.name);
    json.field("count", group.count).field("total_ns", group.total_ns);
    json.field("total_bytes", group.total_bytes).key("worst").begin_object();
    json.field("time_ns", group.worst.start_ns).field("duration_ns", group.worst.duration_ns);
    json.field("size_bytes", group.worst.size_bytes).field("track_id", group.worst.track);
    json.field("thread", catalog.display_name(group.worst.track));
    json.field("place", place_text(catalog, group)).end_object();
  });
}

void write_source(JsonWriter& json, const store::Catalog& catalog,
                  const analysis::LoopSource& source) {
  json.field("name", source.name).field("path", source.path);
  json.field("title", loop_title(catalog, source)).field("loop_id", source.loop);
  if (source.loop) {
    const Loop& loop = catalog[*source.loop];
    json.field("instance", fmt::format("{:#x}", loop.instance));
    json.field("pid", catalog[loop.process].pid).field("plot_id", loop.intervals);
    json.field("file", catalog[loop.site].file).field("line", catalog[loop.site].line);
  }
}

void write_loop(JsonWriter& json, const store::Catalog& catalog, const analysis::LoopSource& source,
                const LoopSummary& summary) {
  write_source(json, catalog, source);
  write_setting(json, catalog, source, summary);
  write_record(json, summary.total);
  write_newest(json, "events", summary.events,
               [&](const analysis::CycleEvent& event) { write_event(json, event); });
  write_newest(json, "driver_reports", summary.reported_underruns_ns,
               [&](Nanos time_ns) { json.field("time_ns", time_ns); });
  write_violations(json, catalog, summary);
  write_wake_ups(json, summary.wake_ups);
  json.objects("stretches", summary.stretches,
               [&](const CycleRecord& stretch) { write_record(json, stretch); });
  json.objects("trend", summary.trend,
               [&](const analysis::TrendPoint& point) { write_trend_point(json, point); });
}

}  // namespace tickline::reports
