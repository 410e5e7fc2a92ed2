#include "analysis/overview/overview.hpp"

#include "store/read/events.hpp"
#include "store/read/zone_summaries.hpp"

namespace tickline::analysis {
namespace {

store::CaptureInfo count_range(store::Reader& reader, TimeRange range) {
  const store::Catalog& catalog = reader.catalog();
  const store::CaptureInfo& whole = catalog.info;
  const auto clip = [&](Nanos time_ns) { return std::clamp<Nanos>(time_ns, 0, whole.duration_ns); };
  store::CaptureInfo counts{.complete = whole.complete,
                            .origin_ns = whole.origin_ns,
                            .duration_ns = clip(range.to_ns) - clip(range.from_ns),
                            .skipped_events = whole.skipped_events,
                            .counter_hz = whole.counter_hz};

  const store::SiteTable sites = store::stats_by_site(reader, {range});
  for (const auto& entry : sites.entries()) {
    counts.zones = saturating_add(counts.zones, entry.stats.count);
  }
  if (whole.unfinished_zones > 0) {
    store::for_each_zone(reader, {range}, [&](TrackId, const store::Zone& zone) {
      if (zone.state != store::ZoneState::kFinished && zone.site != kUnknownSite) {
        ++counts.unfinished_zones;
      }
    });
  }
  for (std::uint32_t track = 0; track < catalog.tracks.size(); ++track) {
    store::for_each_span(reader, TrackId{track}, range, [&](const Span& span, std::int64_t) {
      ++(span.finished ? counts.spans : counts.unfinished_spans);
    });
    store::for_each_message(reader, TrackId{track}, range,
                            [&](const Message&, std::int64_t) { ++counts.messages; });
  }
  for (std::uint32_t plot = 0; plot < catalog.plots.size(); ++plot) {
    store::for_each_sample(reader, PlotId{plot}, range,
                           [&](Nanos, Number) { ++counts.plot_samples; });
  }
  store::for_each_link(reader, range, [&](const Link&) { ++counts.links; });
  store::for_each_gap(reader, range, [&](const Gap& gap) {
    counts.dropped_events = saturating_add(counts.dropped_events, gap.dropped_events);
  });
  return counts;
}

}  // namespace

Overview overview(store::Reader& reader, TimeRange range) {
  const bool whole = range.covers(0, reader.info().duration_ns);
  Overview result{whole ? reader.info() : count_range(reader, range)};
  result.counts.frames = 0;
  for (std::uint32_t id = 0; id < reader.catalog().frame_sets.size(); ++id) {
    FrameSetOverview& set = result.frame_sets.emplace_back(FrameSetOverview{FrameSetId{id}});
    store::for_each_frame(reader, set.set, range, [&](const Frame& frame) {
      ++set.count;
      set.total_ns = saturating_add(set.total_ns, frame.duration_ns);
      set.max_ns = std::max(set.max_ns, frame.duration_ns);
    });
    result.counts.frames += set.count;
  }
  return result;
}

}  // namespace tickline::analysis
