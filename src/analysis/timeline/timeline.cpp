#include "analysis/timeline/timeline.hpp"

#include <bit>

#include "store/codec/row_block.hpp"

namespace tickline::analysis {
namespace {

using store::LaneKind;

constexpr std::size_t kFrameBlocksSampled = 12;

LaneInfo describe(const store::Catalog& catalog, store::Lane lane, std::uint32_t rows) {
  LaneInfo info{lane, store::process_of(catalog, lane), rows};
  if (lane.kind == LaneKind::kMessages) {
    info.name = "messages";
    info.path = catalog.message_paths[lane.owner].path;
  } else if (lane.kind == LaneKind::kPlot) {
    info.name = catalog.plots[lane.owner].name;
    info.path = catalog.plots[lane.owner].path;
  } else if (lane.kind == LaneKind::kFrames) {
    info.name = catalog.frame_sets[lane.owner].name;
    info.path = catalog.frame_sets[lane.owner].path;
  } else {
    info.name = catalog.display_name(TrackId{lane.owner});
  }
  return info;
}

auto display_order(const store::Catalog& catalog, const LaneInfo& info) {
  const std::size_t kind = std::string_view("fzsmp").find(raw(info.lane.kind));
  // A child track follows its parent. The main thread, whose id is the process's, comes first.
  std::tuple<std::int64_t, bool, TrackId> thread;
  if (info.lane.kind == LaneKind::kZones) {
    const TrackId id{info.lane.owner};
    const TrackId top = catalog[id].parent.value_or(id);
    thread = {catalog[top].sort_index, catalog[top].tid != catalog[info.process].pid, top};
  }
  const bool by_name = info.lane.kind != LaneKind::kZones && info.lane.kind != LaneKind::kFrames;
  return std::tuple(catalog[info.process].sort_index, info.process, kind, thread,
                    std::string_view(by_name ? info.path.c_str() : ""),
                    std::string_view(by_name ? info.name.c_str() : ""), info.lane.owner);
}

}  // namespace

std::vector<LaneInfo> lanes(store::Reader& reader) {
  const store::Catalog& catalog = reader.catalog();
  std::vector<LaneInfo> found;
  for (const auto& [lane, rows] : store::lane_rows(reader))
    found.push_back(describe(catalog, lane, rows));
  std::sort(found.begin(), found.end(), [&](const LaneInfo& a, const LaneInfo& b) {
    return display_order(catalog, a) < display_order(catalog, b);
  });
  return found;
}

FrameSummary summarise_frames(store::Reader& reader, FrameSetId set) {
  const std::vector<store::BlockRef> blocks =
      reader.blocks(store::BlockKind::kFrames, raw(set), {});
  FrameSummary summary;
  std::vector<Nanos> durations_ns;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    summary.count = saturating_add(summary.count, blocks[i].count);
    if (i % (blocks.size() / kFrameBlocksSampled + 1) != 0) continue;
    for (const store::Row& row :
         decode_row_block(store::BlockKind::kFrames, reader.read_block(blocks[i]))) {
      durations_ns.push_back(row[store::frame_column::kDuration]);
    }
  }
  if (durations_ns.empty()) return summary;
  const auto middle = durations_ns.begin() + (std::ssize(durations_ns) - 1) / 2;
  std::nth_element(durations_ns.begin(), middle, durations_ns.end());
  summary.median_ns = *middle;
  return summary;
}

int bucket_shift(TimeRange range, std::int64_t width_pixels) {
  const Nanos length_ns = std::max<Nanos>(saturating_subtract(range.to_ns, range.from_ns), 1);
  const auto under_a_pixel_ns = static_cast<std::uint64_t>((length_ns - 1) / width_pixels);
  return std::min(static_cast<int>(std::bit_width(under_a_pixel_ns)), store::kMaxShift);
}

LaneView view_lane(store::Reader& reader, store::Lane lane, TimeRange range, int shift) {
  const ClockId clock = reader.catalog().clock_of(store::process_of(reader.catalog(), lane));
  const store::Window window(reader.to_clock_range(clock, range), shift);
  const auto to_capture_time = [&](auto& mark) {
    const Nanos length_ns = mark.end_ns - mark.start_ns;
    mark.start_ns = reader.to_capture_time(clock, mark.start_ns);
    mark.end_ns = saturating_add(mark.start_ns, length_ns);
  };
  LaneView view;
  if (lane.kind == LaneKind::kPlot) {
    view.samples = store::query_plot(reader, PlotId{lane.owner}, window);
    std::for_each(view.samples.begin(), view.samples.end(), to_capture_time);
    return view;
  }
  view.marks = store::query_marks(reader, lane, window);
  for (store::Mark& mark : view.marks) {
    to_capture_time(mark);
    mark.peak_start_ns = reader.to_capture_time(clock, mark.peak_start_ns);
  }
  return view;
}

}  // namespace tickline::analysis
