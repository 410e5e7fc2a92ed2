#include "table/game_capture.hpp"

#include "cli/small_capture.hpp"

namespace tickline::test {

GameCapture::GameCapture() {
  writer->set_group({"Physics", "Phys", "Simulation", 1});
  writer->set_group({"AI", "Ai", "Simulation", 2, false, true, true});
  writer->set_group({"Audit", "Audit", "Tools", 0, true, false, true});
  const auto define = [&](const char* name, const char* group, PlotKind kind,
                          std::optional<PlotId> partner = {}) {
    return plots_[name] = writer->add_plot(
               {process_, name, "", PlotUnit::kNumber, kind, group, render_, partner});
  };
  define("spawned", "AI", PlotKind::kAccumulator);
  define("contacts", "Physics", PlotKind::kCounter);
  define("rays", "Physics", PlotKind::kTime, define("calls", "Physics", PlotKind::kCalls));
  define("heap", "AI", PlotKind::kMemory, define("pool", "AI", PlotKind::kMemory));
  writer->commit();
}

void GameCapture::add_stats() {
  const auto tell = [&](const char* name, std::int64_t value) {
    writer->add_plot_sample(plots_.at(name), now_ns_, value);
  };
  if (index_ % 2 == 0) tell("contacts", 6);
  if (index_ == 1) tell("spawned", 10);
  if (index_ == 0) tell("pool", 1 << 20);
  tell("heap", 1024 * (index_ + 1));
  tell("rays", 2 * kMs);
  tell("calls", 4);
}

void GameCapture::play(int frames, Nanos length_ms) {
  const auto begin = [&](Nanos time_ms, const Site& site) {
    return ZoneEvent::begin(now_ns_ + time_ms * kMs, writer->add_site(site));
  };
  const auto end = [&](Nanos time_ms) { return ZoneEvent::end(now_ns_ + time_ms * kMs); };
  const auto stack = [&](const char* function) {
    return writer->add_stack(writer->add_stack(kNoStack, writer->add_symbol({"main", "game"})),
                             writer->add_symbol({function, "game"}));
  };
  const Site solve{"solve", "", "Physics"};
  const Nanos length_ns = length_ms * kMs;
  for (; frames > 0; --frames, ++index_, now_ns_ += length_ns) {
    writer->add_zone_events(
        main_, std::array{begin(0, {"frame"}), begin(1, solve), end(3), begin(3, solve),
                          end(length_ms - 4),
                          begin(length_ms - 2, {.name = "wait", .role = SiteRole::kIdle}),
                          end(length_ms - 1), end(length_ms)});
    if (index_ % 2 == 0) {
      writer->add_zone_events(worker_, std::array{begin(2, {"think", "ai", "AI"}), end(3)});
    }
    writer->add_stack_sample({main_, now_ns_ + 2 * kMs, stack("integrate(float)"), kMs});
    writer->add_stack_sample({main_, now_ns_ + 4 * kMs, stack("grow"), 0, 3});
    writer->add_frame({render_, index_, now_ns_, length_ns});
    for (const int half : {0, 1}) {
      writer->add_frame({audio_, 2 * index_ + half, now_ns_ + half * length_ns / 2, length_ns / 2});
    }
    add_stats();
  }
  writer->commit();
}

RunResult GameCapture::tickline(const std::string& command,
                                std::vector<std::string> options) const {
  options.insert(options.begin(), {command, path});
  return run_tickline(options);
}

std::vector<std::string> GameCapture::rows(const std::string& command,
                                           std::vector<std::string> options,
                                           const std::string& list,
                                           const std::vector<std::string>& keys) const {
  options.emplace_back("--json");
  return json_rows(tickline(command, options).out, list, keys);
}

}  // namespace tickline::test
