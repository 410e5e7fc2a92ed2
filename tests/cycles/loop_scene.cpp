#include "cycles/loop_scene.hpp"

#include <gtest/gtest.h>

namespace tickline::test {

LoopScene::LoopScene(Nanos duration_ns, std::size_t block_rows)
    : Scene(2, duration_ns, block_rows) {
  (*this)->add_loop({kProcess, (*this)->add_site({"mixer"})});
}

void LoopScene::wake(Nanos after_ns, std::optional<Nanos> work_ns) {
  next.start_ns += after_ns;
  next.end_ns = next.start_ns + work_ns.value_or(0);
  next.has_end = work_ns.has_value();
  (*this)->add_loop_event(next);
  next.is_cold = false;
}

void LoopScene::wake_after_ms(const std::vector<double>& intervals_ms) {
  for (const double interval_ms : intervals_ms) wake(ms(interval_ms));
}

void LoopScene::add_zone(const Site& site, Nanos start_ns, Nanos end_ns, TrackId on) {
  (*this)->add_zone_events(
      on, std::array{ZoneEvent::begin(start_ns, (*this)->add_site(site)), ZoneEvent::end(end_ns)});
}

std::string LoopScene::verdicts() {
  std::string letters;
  analysis::for_each_cycle(reader(), analysis::source_of(reader().catalog(), LoopId{0}),
                           {[&](const analysis::Cycle& cycle) {
                             letters += cycle.kind == analysis::CycleClass::kUnderrun
                                            ? "URL"[raw(cycle.cause)]
                                            : "C-?W.EUO"[raw(cycle.kind)];
                           }});
  return letters;
}

RunResult LoopScene::run(const std::string& command, std::vector<std::string> options) {
  reader();
  options.insert(options.begin(), {command, path()});
  return run_tickline(options);
}

nlohmann::json LoopScene::first_loop(std::vector<std::string> options) {
  options.emplace_back("--json");
  const RunResult result = run("cycles", options);
  EXPECT_EQ(result.status, 0) << result.err;
  return nlohmann::json::parse(result.out).at("loops").at(0);
}

}  // namespace tickline::test
