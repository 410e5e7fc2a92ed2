#include "analysis/timeline/timeline.hpp"

#include <bit>

#include "store/codec/row_block.hpp"

namespace tickline::analysis {
namespace {

using store::LaneKind;

constexpr std::size_t kFrameBlocksSampled = 12;

bool is_of_goroutine(const store::Catalog& catalog, store::Lane lane) {
  return store::is_of_track(lane.kind) && catalog.tracks[lane.owner].kind == TrackKind::kGoroutine;
}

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
  if (is_of_goroutine(catalog, lane)) {
    // Of "net/http.(*conn).serve", the slash would start a deeper path.
    const std::string& function = catalog.tracks[lane.owner].name;
    info.path = "Goroutines/" + function.substr(function.rfind('/') + 1);
  }
  return info;
}

// For each plot, the one that it stands behind: the time whose calls it counts, or else itself.
std::vector<PlotId> leading_plots(const store::Catalog& catalog) {
  std::vector<PlotId> leads;
  for (const Plot& plot : catalog.plots) {
    const auto id = static_cast<PlotId>(leads.size());
    leads.push_back(id);
    if (plot.partner && plot.kind == PlotKind::kTime) leads.at(raw(*plot.partner)) = id;
  }
  return leads;
}

auto display_order(const store::Catalog& catalog, const std::vector<PlotId>& leads,
                   const std::vector<bool>& has_scheduler, const LaneInfo& info) {
  const auto [kind, owner] = info.lane;
  const std::size_t in_thread = std::string_view("ztlk").find(raw(kind));
  const bool is_of_thread = in_thread != std::string_view::npos;
  // A child track follows its parent. The main thread, whose id is the process's, comes first.
  std::tuple<std::int64_t, bool, TrackId> thread;
  std::tuple<std::string_view, std::string_view, std::string_view> names;
  std::pair<std::uint32_t, std::size_t> last{owner, in_thread};
  if (is_of_thread) {
    const TrackId top = catalog.tracks[owner].parent.value_or(TrackId{owner});
    thread = {catalog[top].sort_index, catalog[top].tid != catalog[info.process].pid, top};
  } else if (kind == LaneKind::kPlot) {
    const Plot& lead = catalog[leads[owner]];
    names = {lead.group, lead.path, lead.name};
    last = {raw(leads[owner]), raw(leads[owner]) == owner ? 0 : 1};
  } else if (kind != LaneKind::kFrames) {
    names = {{}, info.path, info.name};
  }
  // A collector's heap belongs beside its phases.
  const std::string_view kinds = has_scheduler[raw(info.process)] ? "pfzsm" : "fzsmp";
  // Goroutines are so many that they would push all else out of sight.
  return std::tuple(catalog[info.process].sort_index, info.process,
                    is_of_goroutine(catalog, info.lane), kinds.find(is_of_thread ? 'z' : raw(kind)),
                    thread, names, last);
}

}  // namespace

std::vector<LaneInfo> lanes(store::Reader& reader) {
  const store::Catalog& catalog = reader.catalog();
  std::vector<LaneInfo> found;
  for (const auto& [lane, rows] : store::lane_rows(reader))
    found.push_back(describe(catalog, lane, rows));
  const std::vector<PlotId> leads = leading_plots(catalog);
  std::vector<bool> has_scheduler(catalog.processes.size());
  for (const Plot& plot : catalog.plots) {
    if (plot.kind == PlotKind::kProcessors) has_scheduler[raw(plot.process)] = true;
  }
  std::sort(found.begin(), found.end(), [&](const LaneInfo& a, const LaneInfo& b) {
    return display_order(catalog, leads, has_scheduler, a) <
           display_order(catalog, leads, has_scheduler, b);
  });
  return found;
}

FrameOutline summarise_frames(store::Reader& reader, FrameSetId set) {
  const std::vector<store::BlockRef> blocks =
      reader.blocks(store::BlockKind::kFrames, raw(set), {});
  FrameOutline summary;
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
