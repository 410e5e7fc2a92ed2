#include "cli/recording/flight_recording.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "cli/recording/saved_files.hpp"
#include "cli/terminal.hpp"
#include "record/packets.hpp"
#include "reports/text/units.hpp"

namespace tickline::cli {
namespace {

std::string signal_name(int number) {
  const char* name = sigabbrev_np(number);
  return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", number);
}

bool asks_to_stop(int number) {
  return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGPIPE;
}

void note_budgets(const record::FlightSink& sink, const record::RecordOptions& options) {
  for (const std::string& name : sink.unused_budgets())
    options.on_notice(fmt::format("--budget: no frame set is called '{}'", name));
  for (const std::string& name : sink.sets_without_budget()) {
    options.on_notice(fmt::format(
        "the frames of '{}' have no budget, so none was a trigger; give --budget or use "
        "TL_FRAME_BUDGET",
        name));
  }
}

}  // namespace

FlightResult record_flight(record::RecordOptions options, const record::FlightOptions& flight,
                           const std::string& output, bool replace) {
  SavedFiles files(output, replace, flight.max_files);
  record::FlightSink sink(
      flight, [&](record::Stretch& stretch) { files.save(stretch); }, record::monotonic_ns);
  const auto show_notes = [&] {
    for (const std::string& line : files.take_notes()) options.on_notice(line);
  };

  // Both of these need a capture that grows.
  options.capture_path.clear();
  options.stat_table = [](pid_t) { return std::vector<tl_stat_row>(); };
  options.on_progress = [&, show = options.on_progress](const record::RecordProgress& progress) {
    show_notes();
    show(progress);
  };
  options.takes_signal = [&](int number) {
    if (number == SIGUSR1) sink.request(TriggerKind::kSignal, signal_name(number));
    return number == SIGUSR1;
  };
  options.on_fatal_signal = [&](int number) {
    if (!asks_to_stop(number)) sink.request(TriggerKind::kCrash, signal_name(number));
  };

  record::Recorder recorder(options);
  FlightResult result{.address = recorder.listening_address()};
  if (!result.address.empty()) print_result(result.address + "\n");
  options.on_notice(fmt::format("keeping the last {}; `kill -USR1 {}` saves it",
                                reports::format_duration(flight.keep_ns), getpid()));
  result.recording = recorder.run(sink);
  if (result.recording.failure) sink.mark_incomplete();
  sink.finish();
  show_notes();
  result.has_failed = result.recording.failure || files.has_failed();
  result.is_empty = files.is_empty() && !result.has_failed;
  if (result.is_empty) {
    files.write_empty_capture(sink.warnings());
    return result;
  }
  note_budgets(sink, options);
  if (const std::optional<std::string>& why = result.recording.why_no_switches) {
    options.on_notice(
        fmt::format("no context switches were recorded: {} (--no-switches hides this)", *why));
  }
  options.on_notice(files.summary(sink.saves_given_up()));
  if (result.has_failed && !options.command.empty())
    options.on_notice(fmt::format("the program's status was {}", result.recording.status));
  return result;
}

}  // namespace tickline::cli
