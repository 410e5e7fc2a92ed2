// What a loop's calls cost its thread, and `tickline cycles` over ten hours of a 4 ms loop.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/harness/loop_capture.hpp"
#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"

namespace tickline::bench {
namespace {

constexpr int kRuns = 3;

}  // namespace

Rows measure_cycle_cost(const Bench& bench, const Profiler& profiler) {
  const Recording run = profiler.record("paced-cycles", bench.scaled(300));
  const auto lost = static_cast<double>(capture_info(run.capture, "dropped_events"));
  return {{"cycle: floor", run.results.at("floor_ns"), "ns"},
          {"cycle: TL_CYCLE", run.results.at("wake_ns"), "ns"},
          {"cycle: TL_CYCLE / floor", run.results.at("ratio"), "x", at_most(1.10)},
          {"cycle: allocations", run.results.at("allocations"), "", kNone},
          {"cycle: locks", run.results.at("locks"), "", kNone},
          {"cycle: system calls", run.results.at("system_calls"), "", kNone},
          {"cycle: page faults", run.results.at("page_faults"), "", kNone},
          {"cycle: events lost", lost, "", kNone}};
}

Rows measure_cycles(const Bench& bench, const Profiler& /*profiler*/) {
  const std::int64_t cycles = bench.scaled(10 * 3600 * kCyclesPerSecond);
  const std::string capture = bench.file("loop.tickline");
  Process("writing " + capture, [&] { write_loop_capture(capture, cycles); }).wait();

  std::vector<double> walls_ns(kRuns);
  Usage usage;
  for (double& wall_ns : walls_ns) {
    usage = Process({program("tickline"), "cycles", "--json", "--every", "10min", capture}).wait();
    wall_ns = usage.wall_ns;
  }
  std::filesystem::remove(capture);
  const nlohmann::json loop = nlohmann::json::parse(usage.out).at("loops").at(0);
  const std::int64_t planted = cycles / kCyclesPerUnderrun;
  const std::int64_t miscounted =
      std::abs(loop.at("ran_long").get<std::int64_t>() - planted) +
      std::abs(loop.at("violation_count").get<std::int64_t>() - planted);
  const std::string title =
      fmt::format("cycles: {} cycles, ", format_millions(static_cast<double>(cycles)));
  return {{title + "analysis", median(walls_ns) / kMillisecond, "ms", at_most(2000)},
          {title + "memory", usage.peak_bytes / kMegabyte, "MB", at_most(100)},
          {title + "glitches miscounted", static_cast<double>(miscounted), "", kNone}};
}

}  // namespace tickline::bench
