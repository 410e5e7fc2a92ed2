#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "analysis/common/caveats.hpp"
#include "cli/command.hpp"
#include "cli/group_options.hpp"
#include "cli/recording/attach_options.hpp"
#include "cli/recording/auto_options.hpp"
#include "cli/recording/flight_options.hpp"
#include "cli/recording/flight_recording.hpp"
#include "cli/recording/record_output.hpp"
#include "cli/recording/stat_table.hpp"
#include "cli/stop_signals.hpp"
#include "cli/terminal.hpp"
#include "cli/view/view_options.hpp"
#include "cli/view/viewer_process.hpp"
#include "record/recorder.hpp"
#include "reports/text/units.hpp"
#include "store/read/traces.hpp"
#include "store/writer.hpp"

namespace tickline::cli {
namespace {

using reports::format_count;
using reports::format_duration;
using reports::format_size;

// Keeps the file that is being replaced aside, in case the program cannot be started.
class OldOutput {
 public:
  explicit OldOutput(const std::string& path)
      : path_(path), aside_(fmt::format("{}.{}.old", path, getpid())) {
    std::error_code absent;
    std::filesystem::create_hard_link(path_, aside_, absent);
  }
  OldOutput(const OldOutput&) = delete;
  OldOutput& operator=(const OldOutput&) = delete;
  ~OldOutput() { unlink(aside_.c_str()); }

  void put_back() const { std::rename(aside_.c_str(), path_.c_str()); }

 private:
  std::string path_;
  std::string aside_;
};

// game.tickline, then game-2.tickline, and so on.
std::string default_output(const std::string& program, bool replace) {
  const std::string stem = std::filesystem::path(program).filename();
  std::string path = stem + ".tickline";
  std::error_code unknown;
  for (int number = 2; !replace && std::filesystem::exists(path, unknown); ++number) {
    path = fmt::format("{}-{}.tickline", stem, number);
  }
  return path;
}

std::uint64_t buffer_bytes(const Arguments& arguments) {
  const std::uint64_t bytes = arguments.size_bytes("buffer").value_or(kTlDefaultBufferBytes);
  if (bytes < kTlMinBufferBytes || bytes > kTlMaxBufferBytes) {
    arguments.reject("buffer", "a size from 256KiB to 8GiB");
  }
  return bytes;
}

record::KernelOptions kernel_options(const Arguments& arguments) {
  const std::int64_t rate_hz =
      arguments.count("sample-rate").value_or(record::kDefaultSampleRateHz);
  if (rate_hz < 1 || rate_hz > record::kMaxSampleRateHz) {
    arguments.reject("sample-rate", "a number of samples a second, from 1 to 10000");
  }
  const bool takes_samples = arguments.has("sample") || arguments.has("sample-rate");
  return {!arguments.has("no-switches"), takes_samples ? rate_hz : 0};
}

// Never from the command line, which every user of the machine can read.
std::string token(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("token-file");
  const char* variable = std::getenv("TICKLINE_TOKEN");
  if (!path) return variable != nullptr ? variable : "";
  std::ifstream file(*path);
  if (!file) throw_system_error(*path);
  std::string line;
  std::getline(file, line);
  if (line.ends_with('\r')) line.pop_back();
  if (line.empty()) throw RequestError(*path + ": its first line holds no token");
  return line;
}

struct ListenAddresses {
  std::optional<std::string> for_programs;
  std::optional<std::string> for_viewer;
};

// The viewer's has no port, and that for programs always has one.
ListenAddresses listen_addresses(const Arguments& arguments) {
  ListenAddresses addresses;
  for (const std::string& text : arguments.texts("listen")) {
    const bool is_for_viewer = arguments.has("view") && server::Address::parse(text);
    if (std::exchange(is_for_viewer ? addresses.for_viewer : addresses.for_programs, text))
      throw reports::UsageError("--listen takes one address for programs, and one for --view");
  }
  return addresses;
}

std::optional<record::ListenOptions> listen_options(const Arguments& arguments) {
  const std::optional<std::string> address = listen_addresses(arguments).for_programs;
  if (!address) return std::nullopt;
  return record::ListenOptions{*address, token(arguments)};
}

Rotation rotation(const Arguments& arguments) {
  const Rotation rotation{arguments.size_bytes("rotate-size"), arguments.duration("rotate-every")};
  if (rotation.size_bytes.value_or(INT64_MAX) < 1 << 20)
    arguments.reject("rotate-size", "a size of 1MiB or more");
  if (rotation.period_ns.value_or(INT64_MAX) < 1'000'000'000)
    arguments.reject("rotate-every", "a duration of 1s or more");
  return rotation;
}

void check_combinations(const Arguments& arguments) {
  const auto needs = [&](std::string_view option, std::string_view other, std::string_view words) {
    if (arguments.has(option) && !arguments.has(other))
      throw reports::UsageError(fmt::format("--{} needs {}", option, words));
  };
  const bool listens = listen_addresses(arguments).for_programs.has_value();
  if (!to_attach_options(arguments)) {
    if (!arguments.has("command") && !listens) throw reports::UsageError("COMMAND is missing");
    for (const char* option : {"auto", "lossless", "buffer", "sample", "sample-rate"})
      needs(option, "command", "a COMMAND: it does not reach programs that connect");
  }
  if (arguments.has("token-file") && !listens)
    throw reports::UsageError("--token-file needs --listen HOST:PORT");
  if (listens) needs("token", "view", "--view; programs get theirs checked by --token-file");
  for (const Option& option : view_options()) {
    if (option.name != "listen") needs(option.name, "view", "--view");
  }
  if (arguments.has("view") && rotation(arguments).is_on())
    throw reports::UsageError("--view cannot follow a capture that rotates");
}

std::vector<tl_stat_row> current_stats(const std::string& output, pid_t pid, bool rotates) {
  try {
    return stat_table(output, pid);
  } catch (const Error&) {
    if (!rotates) throw;
    return {};  // It is between two parts.
  }
}

std::string progress_line(const record::RecordProgress& progress) {
  std::string line = fmt::format(
      "recording {}: {}, {} of events", format_duration(progress.elapsed_ns),
      format_count(static_cast<std::int64_t>(progress.live_processes), "process", "processes"),
      format_size(static_cast<std::int64_t>(progress.event_bytes)));
  if (progress.dropped_events != 0) {
    line += fmt::format(", {} dropped",
                        format_count(static_cast<std::int64_t>(progress.dropped_events)));
  }
  return line;
}

void print_earlier_parts(const RecordOutput& capture) {
  const std::vector<std::string>& parts = capture.earlier_parts();
  if (parts.empty()) return;
  const std::int64_t dropped = capture.earlier_dropped_events();
  print_note(fmt::format(
      "wrote {}: {}{}{}", format_count(std::ssize(parts), "earlier part", "earlier parts"),
      parts.front(), parts.size() > 1 ? " to " + parts.back() : "",
      dropped != 0 ? fmt::format(", with {} dropped", format_count(dropped, "event", "events"))
                   : ""));
}

void print_summary(const std::string& output, const record::RecordResult& result, bool took_samples,
                   const std::string& address) {
  if (result.fatal_signal != 0) {
    print_note(fmt::format("the program was ended by signal {} ({})", result.fatal_signal,
                           strsignal(result.fatal_signal)));
  }
  store::Reader reader(output);
  const store::CaptureInfo& info = reader.info();
  print_warnings(analysis::caveats(reader, {}));
  if (result.processes == 0 && info.stack_samples == 0) {
    if (took_samples) {
      return print_note(
          fmt::format("the program ran too briefly to be sampled, so {} is empty", output));
    }
    if (!address.empty()) {
      return print_note(
          fmt::format("no program came with TICKLINE_CONNECT={}, so {} is empty", address, output));
    }
    print_note(fmt::format("nothing was instrumented, so {} is empty", output));
    print_note(
        "include <tickline/tickline.hpp>, add TL_ZONE(\"name\"); to the code, link libtickline.a "
        "and build without TICKLINE_DISABLE; a launcher must pass on TICKLINE_RECORDER. --auto "
        "takes a dynamically linked program as it is");
    return;
  }
  if (result.why_no_switches) {
    print_note(fmt::format("no context switches were recorded: {} (--no-switches hides this)",
                           *result.why_no_switches));
  }
  const std::string samples =
      took_samples ? format_count(info.stack_samples, "sample", "samples") + ", " : "";
  const std::int64_t step_count = store::Traces(reader).step_count();
  const std::string steps =
      step_count != 0 ? format_count(step_count, "transaction step", "transaction steps") + ", "
                      : "";
  std::error_code unknown;
  print_note(fmt::format(
      "wrote {} ({}): {}{}{}, {} and {} from {} in {}", output,
      format_size(static_cast<std::int64_t>(std::filesystem::file_size(output, unknown))), samples,
      steps, format_count(info.zones, "zone", "zones"),
      format_count(info.frames, "frame", "frames"),
      format_count(info.messages, "message", "messages"),
      format_count(std::ssize(reader.catalog().processes), "process", "processes"),
      format_duration(info.duration_ns)));
}

int record_program(const Arguments& arguments, const std::string& output,
                   const ViewerProcess* viewer) {
  const std::vector<std::string> command = arguments.texts("command");
  const bool replace = arguments.has("force");
  const bool lossless = arguments.has("lossless");
  const record::KernelOptions kernel = kernel_options(arguments);
  const Rotation rotate = rotation(arguments);

  StatusLine status(StatusLine::Place::kBottomRow);
  std::optional<OldOutput> old_output;
  const record::RecordOptions options{
      .command = command,
      .lossless = lossless,
      .buffer_bytes = buffer_bytes(arguments),
      .group_rules = group_rules(arguments),
      .kernel = kernel,
      .automatic = to_auto_options(arguments),
      .attach = to_attach_options(arguments),
      .listen = listen_options(arguments),
      .rotates = rotate.is_on(),
      .capture_path = output,
      .stat_table = [&](pid_t pid) { return current_stats(output, pid, rotate.is_on()); },
      .on_progress =
          [&, quiet = arguments.has("quiet")](const record::RecordProgress& progress) {
            old_output.reset();  // The program has started.
            if (!quiet) status.show(progress_line(progress));
          },
      .on_notice =
          [&](const std::string& line) {
            status.erase();
            print_note(line);
          },
  };
  if (const std::optional<record::FlightOptions> flight = to_flight_options(arguments)) {
    const FlightResult result = record_flight(options, *flight, output, replace);
    if (result.is_empty)
      print_summary(output, result.recording, kernel.sample_rate_hz != 0, result.address);
    return result.has_failed ? kExitBadInput : result.recording.status;
  }
  record::Recorder recorder(options);
  if (replace) old_output.emplace(output);
  RecordOutput capture(output, replace, rotate);
  const std::string address = recorder.listening_address();
  if (!address.empty()) {
    print_result(address + "\n");
    if (command.empty()) print_note(fmt::format("recording into {} (Ctrl-C stops)", output));
  }
  if (const std::optional<std::int64_t> pid = arguments.count("attach"))
    print_note(fmt::format("recording process {} into {} (Ctrl-C stops)", *pid, output));
  if (viewer != nullptr) {
    viewer->start_serving();
    print_note("the viewer is at " + viewer->url());
  }
  record::RecordResult result;
  try {
    result = recorder.run(capture.sink());
  } catch (const record::LaunchError&) {
    capture.finish();
    std::filesystem::remove(output);
    if (old_output) old_output->put_back();
    throw;
  }
  status.erase();
  if (result.failure) {
    print_earlier_parts(capture);
    print_note(fmt::format(
        "{} holds the recording up to that error{}", output,
        command.empty() ? "" : fmt::format("; the program's status was {}", result.status)));
    return kExitBadInput;
  }
  capture.finish();
  print_earlier_parts(capture);
  print_summary(output, result, kernel.sample_rate_hz != 0, address);
  return result.status;
}

int record_and_view(const Arguments& arguments, const std::string& output) {
  const ViewerProcess viewer(to_server_options(arguments, listen_addresses(arguments).for_viewer),
                             output, !arguments.has("no-open"));
  const int status = record_program(arguments, output, &viewer);
  const bool was_told_to_go = status == 128 + SIGTERM || status == 128 + SIGHUP;
  if (isatty(STDERR_FILENO) != 0 && !was_told_to_go) {
    exit_on_stop_signals(status);
    print_note(fmt::format("still serving {} (Ctrl-C stops)", viewer.url()));
    viewer.wait_until_gone();
  }
  return status;
}

int run(const Arguments& arguments) {
  check_combinations(arguments);
  const std::optional<record::AttachOptions> attach = to_attach_options(arguments);
  const std::string program = arguments.has("command") ? arguments.texts("command")[0]
                              : attach                 ? attached_program(*attach)
                                                       : "remote";
  const std::string output =
      arguments.text("output").value_or(default_output(program, arguments.has("force")));
  if (arguments.has("view")) return record_and_view(arguments, output);
  return record_program(arguments, output, nullptr);
}

}  // namespace

Command record_command() {
  std::vector<Option> options{
      {Option::Kind::kPositionals, "command", "COMMAND",
       "The program and its arguments; optional with --listen or --attach"},
      {Option::Kind::kValue, "output", "FILE",
       "The capture to write (default: PROGRAM.tickline, numbered if that exists)", 'o'},
      kForceOption,
      {Option::Kind::kFlag, "lossless", "",
       "Make the program wait when its buffer is full, instead of dropping events"},
      {Option::Kind::kValue, "buffer", "SIZE", "The buffer of each process (default: 64MiB)"},
      kEnableOption,
      kDisableOption,
      {Option::Kind::kFlag, "sample", "",
       "Sample call stacks and page faults, also where there are no zones"},
      {Option::Kind::kValue, "sample-rate", "HZ",
       "Sample this often in a second of running (default: 997)"},
      {Option::Kind::kFlag, "no-switches", "", "Do not record context switches"},
      {Option::Kind::kValues, "listen", "ADDR",
       "Take programs that have TICKLINE_CONNECT at HOST:PORT, where port 0 picks one; with "
       "--view, "
       "an IP address without a port is the viewer's"},
      {Option::Kind::kValue, "token-file", "FILE",
       "The secret that they must have (default: TICKLINE_TOKEN); needed beyond loopback"},
      {Option::Kind::kValue, "rotate-size", "SIZE", "Start a new capture when it is this large"},
      {Option::Kind::kValue, "rotate-every", "TIME", "Start a new capture when it is this old"},
      {Option::Kind::kFlag, "quiet", "", "Show no progress line", 'q'},
      {Option::Kind::kFlag, "view", "", "Follow the recording in the viewer"}};
  for (const Option& option : view_options()) {
    if (option.name != "listen") options.push_back(option);
  }
  for (const Option& option : flight_options()) options.push_back(option);
  for (const Option& option : attach_options()) options.push_back(option);
  for (const Option& option : auto_options()) options.push_back(option);
  return {
      "record",
      "Run a program, and record it and its child processes",
      "  tickline record -- ./game --level 3\n"
      "  tickline record --auto -- curl http://localhost:8080/\n"
      "  tickline record --keep 10s -- ./game\n"
      "  tickline record --sample -- ./game\n"
      "  tickline record --attach 4242 --duration 10s\n"
      "  tickline record --view -- ./game\n"
      "  tickline record --listen :7420 --token-file secret --rotate-every 1h -o fleet.tickline\n"
      "  tickline record -o tests.tickline --lossless -- ctest -j4\n"
      "  tickline record -o game.tickline --force --buffer 256MiB -- ./game",
      options,
      run,
      true};
}

}  // namespace tickline::cli
