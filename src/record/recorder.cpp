#include "record/recorder.hpp"

#include "record/control/control.hpp"
#include "record/decode/decoding_thread.hpp"
#include "record/ending.hpp"
#include "record/local/collector.hpp"

namespace tickline::record {
namespace {

using namespace std::chrono_literals;

constexpr auto kProgressPeriod = 100ms;

void relay_signals(SignalRelay& signals, ProcessTree& tree, Ending& ending) {
  const std::vector<SignalRelay::Signal> received = signals.take_signals();
  for (const SignalRelay::Signal& signal : received) {
    if (signal.number == SIGCHLD) continue;
    tree.forward(signal);
    ending.note_signal(signal.number, !tree.status());
  }
  if (!received.empty()) tree.reap();
}

}  // namespace

Recorder::Recorder(RecordOptions options) : options_(std::move(options)) {
  find_program(options_.command.at(0));
  const GroupRules checked(options_.group_rules);
  kernel_.emplace(options_.kernel, signals_.descriptor());
}

RecordResult Recorder::run(Sink& sink) {
  // A program that waits for the recorder gains nothing from a long queue.
  PacketQueue queue(options_.lossless
                        ? PacketQueue::Limits{.memory_bytes = 4 << 20, .may_spill = false}
                        : PacketQueue::Limits{});
  Collector collector(queue, options_.buffer_bytes, options_.group_rules);
  Control control(options_);
  KernelSource& kernel = kernel_.value();
  ProcessTree tree(options_.command, collector.environment_setting(options_.lossless), signals_);
  DecodingThread decoding(queue, kernel, sink);

  RecordResult result;
  const auto check_sink = [&] {
    if (result.failure || !(result.failure = decoding.failure())) return;
    collector.stop();
    kernel.stop();
    options_.on_notice(*result.failure);
    if (!tree.status()) options_.on_notice("recording has stopped; the program runs on");
  };

  Ending ending;
  const Ending::Clock::time_point started = Ending::Clock::now();
  Ending::Clock::time_point now = started;
  Ending::Clock::time_point next_progress = started;
  Ending::Clock::time_point command_last_ran = started;
  bool told_of_waiting = false;
  while (!ending.is_over({!tree.status(), !tree.is_empty(), collector.live_processes()}, now)) {
    collector.poll(kernel.descriptor());
    kernel.relieve_rings();
    relay_signals(signals_, tree, ending);
    check_sink();
    now = Ending::Clock::now();
    if (!tree.status()) command_last_ran = now;
    const bool has_leftovers = collector.live_processes() != 0 || !tree.is_empty();
    if (has_leftovers && now - command_last_ran > 2 * Ending::kGrace &&
        !std::exchange(told_of_waiting, true)) {
      options_.on_notice("the command has ended; recording what it left running (Ctrl-C stops)");
    }
    if (now >= next_progress && !result.failure) {
      next_progress = now + kProgressPeriod;
      control.poll(collector);
      const CollectorCounts counts = collector.counts();
      options_.on_progress({std::chrono::nanoseconds(now - started).count(),
                            collector.live_processes(), counts.event_bytes, counts.dropped_events});
    }
  }
  collector.stop();
  kernel.stop();
  decoding.finish();
  check_sink();

  result.status = tree.status().value_or(128 + SIGTERM);
  result.fatal_signal = tree.fatal_signal();
  result.why_no_switches = kernel.refusal();
  result.processes = collector.counts().processes;
  return result;
}

}  // namespace tickline::record
