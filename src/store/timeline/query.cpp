#include "store/timeline/query.hpp"

#include <algorithm>
#include <utility>

#include "store/timeline/pyramid.hpp"

namespace tickline::store {
namespace {

std::vector<BlockKind> block_kinds(LaneKind kind) {
  switch (kind) {
    case LaneKind::kZones:
      return {BlockKind::kZones, BlockKind::kLongZones};
    case LaneKind::kSpans:
      return {BlockKind::kSpans};
    case LaneKind::kMessages:
      return {BlockKind::kMessages};
    case LaneKind::kPlot:
      return {BlockKind::kSamples};
    case LaneKind::kFrames:
      return {BlockKind::kFrames};
    case LaneKind::kLocks:
      return {BlockKind::kLockEvents};
    case LaneKind::kStates:
      return {BlockKind::kThreadSlices};
    case LaneKind::kSamples:
      return {BlockKind::kStackSamples};
  }
  return {};
}

// They run to the end of the capture.
template <typename Visit>
void for_each_open_zone(Reader& reader, TrackId track, Visit visit) {
  const Nanos end_ns =
      reader.to_clock_range(reader.catalog().clock_of(track), {reader.info().duration_ns}).from_ns;
  Rows rows = reader.database().query(
      "SELECT depth, start_ns, site_id, label_id FROM open_zones WHERE track_id = ?", track);
  while (rows.next()) {
    const Nanos start_ns = rows.integer(1);
    expect_intact(
        rows.get<std::uint64_t>(0) < kMaxRows && start_ns >= -kMaxTime && start_ns <= kMaxTime,
        "an open zone is out of range");
    visit(Mark::single(rows.integer(0), start_ns,
                       std::max<Nanos>(std::min(end_ns, kMaxTime) - start_ns, 0), rows.integer(2),
                       rows.get<TextId>(3), mark_flag::kUnfinished));
  }
}

}  // namespace

bool lane_exists(const Catalog& catalog, Lane lane) {
  switch (lane.kind) {
    case LaneKind::kZones:
    case LaneKind::kSpans:
    case LaneKind::kLocks:
    case LaneKind::kStates:
    case LaneKind::kSamples:
      return lane.owner < catalog.tracks.size();
    case LaneKind::kMessages:
      return lane.owner < catalog.message_paths.size();
    case LaneKind::kPlot:
      return lane.owner < catalog.plots.size();
    case LaneKind::kFrames:
      return lane.owner < catalog.frame_sets.size();
  }
  return false;
}

ProcessId process_of(const Catalog& catalog, Lane lane) {
  if (lane.kind == LaneKind::kMessages) return catalog.message_paths.at(lane.owner).process;
  if (lane.kind == LaneKind::kPlot) return catalog.plots.at(lane.owner).process;
  if (lane.kind == LaneKind::kFrames) return catalog.frame_sets.at(lane.owner).process;
  return catalog.tracks.at(lane.owner).process;
}

std::map<Lane, std::uint32_t> lane_rows(Reader& reader) {
  std::map<Lane, std::uint32_t> found;
  for (const LaneKind kind :
       {LaneKind::kZones, LaneKind::kSpans, LaneKind::kMessages, LaneKind::kPlot, LaneKind::kFrames,
        LaneKind::kLocks, LaneKind::kStates, LaneKind::kSamples}) {
    // A track's blocks count the rows of its long zones too.
    const BlockKind block_kind = block_kinds(kind).front();
    // One scan serves many short lanes. It starts again after each long one.
    for (std::optional<std::int64_t> next_owner = INT64_MIN; next_owner;) {
      Rows rows = reader.database().query(
          "SELECT owner_id, position, row_count FROM tiles WHERE kind = ? AND owner_id >= ? "
          "ORDER BY owner_id, level, position",
          block_kind, *std::exchange(next_owner, std::nullopt));
      while (!next_owner && rows.next()) {
        const Lane lane{kind, rows.get<std::uint32_t>(0)};
        expect_intact(lane.owner == rows.integer(0) && lane_exists(reader.catalog(), lane),
                      "an id refers to nothing");
        std::uint32_t& most = found[lane];
        most = std::max(most, rows.get<std::uint32_t>(2));
        if (rows.integer(1) < kTilesPerParent) continue;
        most = std::max(most, rows_of_pyramid(reader, block_kind, lane.owner));
        next_owner = rows.integer(0) + 1;
      }
    }
  }
  return found;
}

Window::Window(TimeRange clock_range, int bucket_shift) : shift(bucket_shift) {
  const auto bucket_of = [&](Nanos time_ns) {
    return std::clamp(time_ns, -kMaxTime, kMaxTime) >> shift;
  };
  buckets = {(bucket_of(clock_range.from_ns) - 1) * (Nanos{1} << shift),
             (bucket_of(clock_range.to_ns) + 1) * (Nanos{1} << shift)};
}

std::vector<Mark> query_marks(Reader& reader, Lane lane, const Window& window) {
  Merger<Mark> merger(window.shift);
  const auto add = [&](const Mark& mark) {
    if (window.holds(mark)) merger.add(mark);
  };
  for (const BlockKind kind : block_kinds(lane.kind)) {
    Pyramid(reader, kind, lane.owner, window).walk([&](const Tile& tile) {
      std::for_each(tile.marks.begin(), tile.marks.end(), add);
    });
  }
  if (lane.kind == LaneKind::kZones) for_each_open_zone(reader, TrackId{lane.owner}, add);
  return merger.take();
}

std::vector<PlotMark> query_plot(Reader& reader, PlotId plot, const Window& window) {
  Merger<PlotMark> merger(window.shift);
  std::optional<PlotMark> before;
  std::optional<PlotMark> after;
  const auto visit = [&](const Tile& tile) {
    for (const PlotMark& mark : tile.samples) {
      if (window.holds(mark)) {
        merger.add(mark);
      } else if (mark.start_ns < window.buckets.from_ns) {
        if (!before || mark.end_ns >= before->end_ns)
          before = PlotMark::single(mark.end_ns, mark.last);
      } else if (!after || mark.start_ns < after->start_ns) {
        after = PlotMark::single(mark.start_ns, mark.first);
      }
    }
  };
  Pyramid pyramid(reader, BlockKind::kSamples, raw(plot), window);
  pyramid.walk(visit);
  pyramid.visit_neighbours(visit);
  if (before) merger.add(*before);
  if (after) merger.add(*after);
  return merger.take();
}

}  // namespace tickline::store
