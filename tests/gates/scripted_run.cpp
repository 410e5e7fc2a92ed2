#include "gates/scripted_run.hpp"

#include <algorithm>
#include <vector>

namespace tickline::test {

ScriptedRun::ScriptedRun(const std::string& path) : writer_(store::Writer::create(path)) {
  process = writer_->add_process({"1", "game"});
  track = writer_->add_track({.process = process, .tid = "1", .name = "main"});
  set_ = writer_->add_frame_set({process, "render"});
}

void ScriptedRun::zone(const Site& site, Nanos duration_ns) {
  writer_->add_zone_events(track, std::vector{ZoneEvent::begin(now_ns_, writer_->add_site(site)),
                                              ZoneEvent::end(now_ns_ + duration_ns)});
  now_ns_ += duration_ns;
}

void ScriptedRun::frames(int count, Nanos least_ns, const std::function<void(int)>& body) {
  for (int index = 0; index < count; ++index) {
    frame_start_ns_ = now_ns_;
    body(index);
    now_ns_ = std::max(now_ns_, frame_start_ns_ + least_ns);
    writer_->add_frame({set_, next_frame_++, frame_start_ns_, now_ns_ - frame_start_ns_});
  }
}

PlotId ScriptedRun::stat(const std::string& name, PlotKind kind, PlotUnit unit) {
  return writer_->add_plot(
      {.process = process, .name = name, .unit = unit, .kind = kind, .frame_set = set_});
}

void ScriptedRun::drop_events() {
  writer_->add_gap({process, track, GapReason::kOverflow, now_ns_, now_ns_ + 1, 5});
}

std::string write_run(const std::string& path, const std::function<void(ScriptedRun&)>& script) {
  ScriptedRun run(path);
  script(run);
  run.writer().finish();
  return path;
}

}  // namespace tickline::test
