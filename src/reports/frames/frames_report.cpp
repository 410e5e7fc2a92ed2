#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/caveats.hpp"
#include "analysis/frames/summary.hpp"
#include "reports/common_options.hpp"
#include "reports/frames/frame_reports.hpp"
#include "reports/text/table.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::Durations;
using analysis::SeriesFrame;

constexpr std::int64_t kHitchesInText = 10;
constexpr std::int64_t kHitchesOverHttp = 100'000;
constexpr std::size_t kBucketsInText = 12;
constexpr std::size_t kBucketsInJson = 64;
constexpr std::int64_t kLongestBar = 40;

struct SetAnswer {
  analysis::FrameSource source;
  analysis::Budget budget;
  Nanos typical_ns = 0;
  analysis::FrameSummary summary;

  std::int64_t hidden_hitches() const { return summary.hitch_count - std::ssize(summary.hitches); }
};

void write_set(JsonWriter& json, const store::Catalog& catalog, const SetAnswer& set) {
  const Durations& durations = set.summary.durations;
  json.field("name", set.source.name).field("path", set.source.path);
  json.field("set_id", set.source.set).key("pid");
  set.source.set ? json.value(catalog[catalog[*set.source.set].process].pid) : json.value(nullptr);
  json.field("count", durations.count()).field("missing_frames", set.summary.missing_frames);
  json.field("total_ns", durations.total_ns()).field("mean_ns", durations.mean_ns());
  json.field("min_ns", durations.min_ns()).field("p50_ns", durations.percentile_ns(500));
  json.field("p90_ns", durations.percentile_ns(900)).field("p95_ns", durations.percentile_ns(950));
  json.field("p99_ns", durations.percentile_ns(990));
  json.field("p99_9_ns", durations.percentile_ns(999)).field("max_ns", durations.max_ns());
  json.field("low_1_ns", durations.low_ns(10)).field("low_0_1_ns", durations.low_ns(1));
  json.objects("histogram", durations.histogram(kBucketsInJson), [&](const auto& bucket) {
    json.field("low_ns", bucket.low_ns).field("high_ns", bucket.high_ns);
    json.field("count", bucket.count);
  });
  json.field("typical_ns", set.typical_ns);
  write_budget(json, set.budget);
  json.field("hitch_count", set.summary.hitch_count).field("hidden_hitches", set.hidden_hitches());
  json.objects("hitches", set.summary.hitches, [&](const SeriesFrame& frame) {
    json.field("index", frame.index).field("start_ns", frame.start_ns);
    json.field("duration_ns", frame.duration_ns).field("track_id", frame.track);
  });
}

// "16.7 ms (59.9 fps)". A zone's instances have no rate, since they need not adjoin.
std::string with_rate(const SetAnswer& set, Nanos duration_ns) {
  if (!set.source.set || duration_ns == 0) return format_duration(duration_ns);
  return fmt::format("{} ({:.1f} fps)", format_duration(duration_ns),
                     1e9 / static_cast<double>(duration_ns));
}

std::string histogram_text(const Durations& durations) {
  const auto buckets = durations.histogram(kBucketsInText);
  std::int64_t fullest = 1;
  for (const auto& bucket : buckets) fullest = std::max(fullest, bucket.count);
  const std::size_t count_width = format_count(fullest).size();
  std::string text;
  for (const auto& bucket : buckets) {
    // Rounded up, so that a lone hitch shows.
    const std::int64_t length = (bucket.count * kLongestBar + fullest - 1) / fullest;
    text += fmt::format("  {:>8} - {:>8}  {:>{}}", format_duration(bucket.low_ns),
                        format_duration(bucket.high_ns), format_count(bucket.count), count_width);
    text += length == 0 ? "\n" : "  " + std::string(length, '#') + "\n";
  }
  return text;
}

std::string hitches_text(const SetAnswer& set, const Style& style) {
  const analysis::FrameSummary& summary = set.summary;
  if (summary.hitch_count == 0)
    return fmt::format("No hitches over {}.\n", budget_text(set.budget));
  Table table({{"index"}, {"start"}, {"duration"}, {"over by"}});
  for (const SeriesFrame& frame : summary.hitches) {
    table.add_row({std::to_string(frame.index), format_duration(frame.start_ns),
                   format_duration(frame.duration_ns),
                   format_duration(frame.duration_ns - set.budget.limit_ns)});
  }
  std::string text =
      fmt::format("{} ({}) over {}:\n{}", format_count(summary.hitch_count, "hitch", "hitches"),
                  format_share(summary.hitch_count, summary.durations.count()),
                  budget_text(set.budget), table.render(style.width));
  if (set.hidden_hitches() > 0) {
    text += fmt::format("... and {}; --limit 0 shows all\n",
                        format_count(set.hidden_hitches(), "shorter one", "shorter ones"));
  }
  return text;
}

std::string set_text(const store::Catalog& catalog, const SetAnswer& set, const Style& style) {
  const Durations& durations = set.summary.durations;
  std::string text = terminal_text(source_title(catalog, set.source)) + ": ";
  text += set.source.set ? format_count(durations.count(), "frame", "frames")
                         : format_count(durations.count(), "instance", "instances");
  if (set.summary.missing_frames > 0) {
    text += fmt::format(", and {} missing from the numbering",
                        format_count(set.summary.missing_frames));
  }
  if (durations.count() == 0) return text + "\n";

  const auto percentile = [&](int per_mille) {
    return format_duration(durations.percentile_ns(per_mille));
  };
  text +=
      fmt::format("\n  mean {}   1% low {}   0.1% low {}\n", with_rate(set, durations.mean_ns()),
                  with_rate(set, durations.low_ns(10)), with_rate(set, durations.low_ns(1)));
  text += fmt::format("  min {}   p50 {}   p90 {}   p99 {}   p99.9 {}   max {}\n",
                      format_duration(durations.min_ns()), percentile(500), percentile(900),
                      percentile(990), percentile(999), format_duration(durations.max_ns()));
  return text + "\n" + histogram_text(durations) + "\n" + hitches_text(set, style);
}

Query prepare(const Arguments& arguments, const Style& style) {
  const FramesRequest request(arguments);
  const TimeRange range = SelectionRequest(arguments).range();
  std::int64_t limit = arguments.count("limit").value_or(style.json ? 0 : kHitchesInText);
  if (limit == 0) limit = INT64_MAX;
  if (style.over_http) limit = std::min(limit, kHitchesOverHttp);

  return [=](store::Reader& reader) -> Answer {
    const store::Catalog& catalog = reader.catalog();
    const std::vector<analysis::FrameSource> sources = request.resolve(catalog);
    const auto answer_for = [&](const analysis::FrameSource& source) -> SetAnswer {
      const analysis::FrameSeries series(reader, source);
      const analysis::Budget budget = series.budget(request.budget_ns());
      return {source, budget, series.median_ns(), summarise_frames(series, range, budget, limit)};
    };
    const std::vector<Warning> warnings = analysis::caveats(reader, {range});

    if (style.json) {
      JsonWriter json;
      json.begin_object().objects("sets", sources, [&](const analysis::FrameSource& source) {
        write_set(json, catalog, answer_for(source));
      });
      return {json.warnings(warnings).end_object().take(), warnings};
    }
    if (sources.empty()) return {std::string(kNoFramesText) + "\n", warnings};
    std::string text;
    for (const analysis::FrameSource& source : sources) {
      text += (text.empty() ? "" : "\n") + set_text(catalog, answer_for(source), style);
    }
    return {text, warnings};
  };
}

}  // namespace

Report frames_report() {
  return {"frames",
          "How steady the frames were: distribution, 1% lows and hitches of each set",
          "  tickline frames game.tickline\n"
          "  tickline frames game.tickline --set render --budget 16.6ms\n"
          "  tickline frames server.json --zone 'handle request' --json",
          {kSetOption,
           kSetIdOption,
           kZoneAsFramesOption,
           kBudgetOption,
           kFromOption,
           kToOption,
           {Option::Kind::kValue, "limit", "N",
            "Only each set's N longest hitches; 0 is all (default: 10, and all in JSON)"}},
          prepare};
}

}  // namespace tickline::reports
