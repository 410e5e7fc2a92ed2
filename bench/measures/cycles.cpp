// What a loop's calls cost its thread, and `tickline cycles` over ten hours of a 4 ms loop.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"
#include "store/writer.hpp"

namespace tickline::bench {
namespace {

constexpr Nanos kPeriodNs = 4'000'000;
constexpr std::int64_t kCyclesPerSecond = 250;
constexpr std::int64_t kCyclesPerUnderrun = 5000;
constexpr int kRuns = 3;

// The loop jitters, reports a drifting latency every second, and now and then waits long for a
// lock. Its thread's states are there too, as in any recording.
void write_loop_capture(const std::string& path, std::int64_t cycles) {
  const auto writer = store::Writer::create(path, {.mode = store::WriteMode::kScratch});
  const ProcessId process = writer->add_process({"1", "player"});
  const TrackId track = writer->add_track({.process = process, .tid = "1", .name = "audio"});
  const LoopId loop = writer->add_loop({process, writer->add_site({"mixer"})});
  const LockId lock = writer->add_lock({process, "voices"});
  std::mt19937_64 random(1);
  const auto up_to = [&](Nanos most_ns) { return static_cast<Nanos>(random() % most_ns); };
  Nanos due_ns = 0;
  Nanos asleep_ns = 0;
  for (std::int64_t cycle = 1; cycle <= cycles; ++cycle, due_ns += kPeriodNs) {
    const Nanos wake_ns = due_ns + up_to(300'000);
    Nanos end_ns = wake_ns + 800'000 + up_to(400'000);
    if (cycle % kCyclesPerUnderrun == 0) {
      writer->add_lock_event({track, lock, 1, LockAction::kWait, wake_ns, wake_ns + 2 * kPeriodNs});
      end_ns += 2 * kPeriodNs;
      due_ns += 2 * kPeriodNs;
    }
    writer->add_loop_event(
        {loop, track, LoopStep::kCycle, wake_ns, end_ns, true, cycle == 1, kPeriodNs, 192, 48000});
    writer->add_thread_slice({track, ThreadState::kSleeping, asleep_ns, wake_ns});
    asleep_ns = end_ns + up_to(5000);
    writer->add_thread_slice({track, ThreadState::kRunning, wake_ns, asleep_ns});
    if (cycle % kCyclesPerSecond != 0) continue;
    writer->add_loop_event({loop, track, LoopStep::kLatency, end_ns, end_ns, false, false,
                            40'000'000 + cycle + up_to(8'000'000)});
  }
  writer->finish();
}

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
