#include "analysis/common/caveats.hpp"
#include "analysis/timeline/timeline.hpp"
#include "model/words.hpp"
#include "reports/json_writer.hpp"
#include "reports/viewer/viewer_reports.hpp"

namespace tickline::reports {
namespace {

using store::LaneKind;

void write_lane(JsonWriter& json, store::Reader& reader, const analysis::LaneInfo& info) {
  const store::Catalog& catalog = reader.catalog();
  const auto [kind, owner] = info.lane;
  const bool is_track = store::is_of_track(kind);
  json.field("id", lane_id(info.lane)).field("kind", kind_name(kind));
  json.field("process_id", info.process);
  json.field("track_id", is_track ? std::optional(owner) : std::nullopt);
  json.field("name", info.name).field("path", info.path);
  json.field("rows", std::min(info.rows, store::kMaxRows));
  json.field("unit",
             unit_name(kind == LaneKind::kPlot ? catalog.plots[owner].unit : PlotUnit::kNumber));
  if (is_track) {
    const Track& track = catalog.tracks[owner];
    json.field("track_kind", kind_name(track.kind));
    if (track.kind == TrackKind::kSteps) json.field("parent_track_id", track.parent);
  } else if (kind == LaneKind::kPlot) {
    const Plot& plot = catalog.plots[owner];
    json.field("plot_kind", kind_name(plot.kind)).field("group", plot.group);
    json.field("starts_at_zero", plot.starts_at_zero);
    json.field("frame_set_id", plot.frame_set).field("partner_id", plot.partner);
  } else if (kind == LaneKind::kFrames) {
    const analysis::FrameOutline frames = analysis::summarise_frames(reader, FrameSetId{owner});
    json.field("count", frames.count).field("median_ns", frames.median_ns);
    json.field("budget_ns", catalog.frame_sets[owner].budget_ns);
  }
}

Answer layout(store::Reader& reader) {
  const store::Catalog& catalog = reader.catalog();
  const std::vector<analysis::LaneInfo> lanes = analysis::lanes(reader);
  std::vector<ProcessId> processes;
  for (const analysis::LaneInfo& lane : lanes) {
    if (processes.empty() || processes.back() != lane.process) processes.push_back(lane.process);
  }
  JsonWriter json;
  json.begin_object().field("duration_ns", catalog.info.duration_ns);
  json.field("complete", catalog.info.complete != 0).field("counter_hz", catalog.info.counter_hz);
  json.field("has_samples", catalog.info.stack_samples > 0);
  json.field("has_pauses", catalog.info.pauses > 0);
  json.objects("processes", processes, [&](ProcessId id) {
    json.field("id", id).field("pid", catalog[id].pid).field("name", catalog.display_name(id));
  });
  json.objects("lanes", lanes,
               [&](const analysis::LaneInfo& lane) { write_lane(json, reader, lane); });
  return {json.warnings(analysis::caveats(reader, {})).end_object().take()};
}

}  // namespace

const char* kind_name(LaneKind kind) {
  switch (kind) {
    case LaneKind::kSpans:
      return "spans";
    case LaneKind::kMessages:
      return "messages";
    case LaneKind::kPlot:
      return "plot";
    case LaneKind::kFrames:
      return "frames";
    case LaneKind::kLocks:
      return "locks";
    case LaneKind::kStates:
      return "states";
    case LaneKind::kSamples:
      return "samples";
    default:
      return "zones";
  }
}

Report layout_report() {
  return viewer_report("layout", {},
                       [](const Arguments&, const Style&) -> Query { return layout; });
}

}  // namespace tickline::reports
