#include "analysis/common/caveats.hpp"
#include "analysis/timeline/timeline.hpp"
#include "reports/json_writer.hpp"
#include "reports/viewer/viewer_reports.hpp"
#include "reports/words.hpp"

namespace tickline::reports {
namespace {

using store::LaneKind;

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
    default:
      return "zones";
  }
}

void write_lane(JsonWriter& json, store::Reader& reader, const analysis::LaneInfo& info) {
  const auto [kind, owner] = info.lane;
  const bool is_track = kind == LaneKind::kZones || kind == LaneKind::kSpans;
  json.field("id", lane_id(info.lane))
      .field("kind", kind_name(kind))
      .field("process_id", info.process);
  json.field("track_id", is_track ? std::optional(owner) : std::nullopt);
  json.field("name", info.name)
      .field("path", info.path)
      .field("rows", std::min(info.rows, store::kMaxRows));
  json.field("unit", unit_name(kind == LaneKind::kPlot ? reader.catalog().plots[owner].unit
                                                       : PlotUnit::kNumber));
  if (kind != LaneKind::kFrames) return;
  const analysis::FrameSummary frames = analysis::summarise_frames(reader, FrameSetId{owner});
  json.field("count", frames.count).field("median_ns", frames.median_ns);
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
  json.objects("processes", processes, [&](ProcessId id) {
    json.field("id", id).field("pid", catalog[id].pid).field("name", catalog.display_name(id));
  });
  json.objects("lanes", lanes,
               [&](const analysis::LaneInfo& lane) { write_lane(json, reader, lane); });
  return {json.warnings(analysis::caveats(reader, {})).end_object().take()};
}

}  // namespace

Report layout_report() {
  return viewer_report("layout", {},
                       [](const Arguments&, const Style&) -> Query { return layout; });
}

}  // namespace tickline::reports
