#include "record/recorder.hpp"

#include "record/control/control.hpp"
#include "record/decode/decoding_thread.hpp"
#include "record/ending.hpp"
#include "record/local/address_space.hpp"
#include "record/local/collector.hpp"
#include "record/remote/remote_collector.hpp"

namespace tickline::record {
namespace {

using namespace std::chrono_literals;

constexpr auto kProgressPeriod = 100ms;

// The command, if there is one, and whether the recording should go on for it.
class Subject {
 public:
  Subject(const RecordOptions& options, const std::vector<std::string>& settings,
          SignalRelay& signals)
      : options_(options), signals_(signals) {
    if (options.command.empty()) {
      allow_many_descriptors();
    } else {
      tree_.emplace(options.command, settings, signals);
    }
  }

  bool runs() const { return tree_ && !tree_->status(); }

  void relay_signals() {
    const std::vector<SignalRelay::Signal> received = signals_.take_signals();
    for (const SignalRelay::Signal& signal : received) {
      if (signal.number == SIGCHLD || options_.takes_signal(signal.number)) continue;
      if (tree_) tree_->forward(signal);
      ending_.note_signal(signal.number, runs());
    }
    if (!tree_ || received.empty()) return;
    const bool ran = runs();
    tree_->reap();
    if (ran && tree_->fatal_signal() != 0) options_.on_fatal_signal(tree_->fatal_signal());
  }

  bool is_over(std::size_t live_processes, bool has_failed) {
    const Ending::Clock::time_point now = Ending::Clock::now();
    if (!tree_) return has_failed || ending_.is_forced() || is_detached(live_processes, now);
    if (ending_.is_over({runs(), !tree_->is_empty(), live_processes}, now)) return true;
    if (runs()) last_ran_ = now;
    if (now - last_ran_ > 2 * Ending::kGrace && !std::exchange(has_told_of_waiting_, true))
      options_.on_notice("the command has ended; recording what it left running (Ctrl-C stops)");
    return false;
  }

  void describe_end(RecordResult& result) const {
    if (!tree_) return;
    result.status = tree_->status().value_or(128 + SIGTERM);
    result.fatal_signal = tree_->fatal_signal();
  }

 private:
  bool is_detached(std::size_t live_processes, Ending::Clock::time_point now) const {
    if (!options_.attach) return false;
    if (live_processes == 0) options_.on_notice("the program has ended");
    const std::chrono::nanoseconds duration(options_.attach->duration_ns.value_or(INT64_MAX));
    return live_processes == 0 || now - started_ >= duration;
  }

  const RecordOptions& options_;
  SignalRelay& signals_;
  std::optional<ProcessTree> tree_;
  Ending ending_;
  const Ending::Clock::time_point started_ = Ending::Clock::now();
  Ending::Clock::time_point last_ran_ = started_;
  bool has_told_of_waiting_ = false;
};

RecordProgress progress(Nanos elapsed_ns, const Collector& local, const RemoteCollector* remote) {
  const CollectorCounts here = local.counts();
  const CollectorCounts there = remote != nullptr ? remote->counts() : CollectorCounts{};
  return {elapsed_ns, local.live_processes() + (remote != nullptr ? remote->live_processes() : 0),
          here.event_bytes + there.event_bytes, here.dropped_events + there.dropped_events};
}

}  // namespace

Recorder::Recorder(RecordOptions options) : options_(std::move(options)) {
  spare_address_space();
  if (options_.attach) {
    attachment_.emplace(options_.attach->pid);
    options_.kernel.running_pid = options_.attach->pid;
    allow_many_descriptors();
  } else if (options_.command.empty()) {
    options_.kernel = {.context_switches = false};
  } else {
    find_program(options_.command[0]);
  }
  const GroupRules checked(options_.group_rules);
  if (options_.listen) listener_.emplace(*options_.listen);
  if (options_.automatic) preloading_.emplace(*options_.automatic);
  kernel_.emplace(options_.kernel, signals_.descriptor());
}

// Returns what is added to its environment.
std::vector<std::string> Recorder::prepare_command(const std::string& setting, Sink& sink) const {
  if (!preloading_) return {setting};
  if (const auto why = why_not_preloaded(find_program(options_.command[0]))) {
    options_.on_notice(*why);
    sink.add_warning({"not_instrumented", *why, 1});
  }
  std::vector<std::string> settings = preloading_->environment();
  settings.push_back(setting);
  return settings;
}

RecordResult Recorder::run(Sink& sink) {
  // A program that waits for the recorder gains nothing from a long queue.
  PacketQueue queue(options_.lossless
                        ? PacketQueue::Limits{.memory_bytes = 4 << 20, .may_spill = false}
                        : PacketQueue::Limits{});
  Collector collector(queue, options_.buffer_bytes, options_.group_rules);
  Control control(options_);
  KernelSource& kernel = kernel_.value();
  if (attachment_)
    collector.attach(attachment_->begin(options_.lossless, collector.group_rules().setting()));
  Subject subject(options_, prepare_command(collector.environment_setting(options_.lossless), sink),
                  signals_);
  const std::unique_ptr<RemoteCollector> remote =
      listener_ ? std::make_unique<RemoteCollector>(*listener_, queue, collector.group_rules(),
                                                    kernel.descriptor(), options_.on_notice)
                : nullptr;
  DecodingThread decoding(queue, kernel, sink,
                          {options_.rotates, options_.automatic.value_or(AutoOptions{}).functions});

  RecordResult result;
  const auto stop = [&] {
    if (remote) remote->stop();
    collector.stop();
    kernel.stop();
  };
  const auto check_sink = [&] {
    if (result.failure || !(result.failure = decoding.failure())) return;
    stop();
    options_.on_notice(*result.failure);
    if (subject.runs()) options_.on_notice("recording has stopped; the program runs on");
  };

  const Ending::Clock::time_point started = Ending::Clock::now();
  Ending::Clock::time_point next_progress = started;
  while (!subject.is_over(collector.live_processes(), result.failure.has_value())) {
    collector.poll(remote ? remote->descriptor() : kernel.descriptor());
    if (remote) remote->poll();
    kernel.relieve_rings();
    subject.relay_signals();
    check_sink();
    const Ending::Clock::time_point now = Ending::Clock::now();
    if (now >= next_progress && !result.failure) {
      next_progress = now + kProgressPeriod;
      control.poll(collector, remote.get());
      options_.on_progress(
          progress(std::chrono::nanoseconds(now - started).count(), collector, remote.get()));
    }
  }
  stop();
  options_.on_finishing();
  decoding.finish();
  check_sink();

  subject.describe_end(result);
  result.why_no_switches = kernel.refusal();
  result.processes = collector.counts().processes + (remote ? remote->counts().processes : 0);
  return result;
}

}  // namespace tickline::record
