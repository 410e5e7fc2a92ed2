#include "analysis/overview/overview.hpp"

#include "store/codec/row_block.hpp"
#include "store/read/events.hpp"
#include "store/read/zone_summaries.hpp"

namespace tickline::analysis {
namespace {

// The rows of one owner that start in the range. Only the blocks at its edges are decoded.
std::int64_t count_rows(store::Reader& reader, store::BlockKind kind, std::uint32_t owner,
                        ProcessId process, TimeRange range) {
  const TimeRange clock_range = reader.to_clock_range(reader.catalog().clock_of(process), range);
  std::int64_t count = 0;
  for (const store::BlockRef& block : reader.blocks(kind, owner, clock_range)) {
    if (clock_range.covers(block.first_ns, block.last_ns)) {
      count = saturating_add(count, block.count);
      continue;
    }
    for (const store::Row& row : decode_row_block(kind, reader.read_block(block)))
      count = saturating_add(count, clock_range.contains(row[0]) ? 1 : 0);
  }
  return count;
}

void count_row_kinds(store::Reader& reader, TimeRange range, store::CaptureInfo& counts) {
  using store::BlockKind;
  const store::Catalog& catalog = reader.catalog();
  const auto add = [&](std::int64_t& sum, BlockKind kind, std::uint32_t owner, ProcessId process) {
    sum = saturating_add(sum, count_rows(reader, kind, owner, process, range));
  };
  for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id) {
    const ProcessId process = catalog.tracks[id].process;
    add(counts.lock_events, BlockKind::kLockEvents, id, process);
    add(counts.thread_slices, BlockKind::kThreadSlices, id, process);
    add(counts.stack_samples, BlockKind::kStackSamples, id, process);
  }
  for (std::uint32_t id = 0; id < catalog.plots.size(); ++id) {
    add(counts.plot_samples, BlockKind::kSamples, id, catalog.plots[id].process);
    add(counts.allocations, BlockKind::kAllocations, id, catalog.plots[id].process);
  }
  for (std::uint32_t id = 0; id < catalog.processes.size(); ++id)
    add(counts.pauses, BlockKind::kPauses, id, ProcessId{id});
  for (std::uint32_t id = 0; id < catalog.loops.size(); ++id)
    add(counts.loop_events, BlockKind::kLoopEvents, id, catalog.loops[id].process);
}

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
  count_row_kinds(reader, range, counts);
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
