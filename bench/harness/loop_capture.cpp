#include "bench/harness/loop_capture.hpp"

#include <random>

#include "store/writer.hpp"

namespace tickline::bench {
namespace {

constexpr Nanos kPeriodNs = 1'000'000'000 / kCyclesPerSecond;

}  // namespace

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

}  // namespace tickline::bench
