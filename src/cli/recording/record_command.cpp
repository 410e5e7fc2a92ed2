#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "cli/command.hpp"
#include "cli/group_options.hpp"
#include "cli/progress_line.hpp"
#include "cli/recording/attach_options.hpp"
#include "cli/recording/auto_options.hpp"
#include "cli/recording/flight_options.hpp"
#include "cli/recording/flight_recording.hpp"
#include "cli/recording/record_options.hpp"
#include "cli/recording/record_output.hpp"
#include "cli/recording/record_summary.hpp"
#include "cli/recording/stat_table.hpp"
#include "cli/recording/status_row.hpp"
#include "cli/stop_signals.hpp"
#include "cli/terminal.hpp"
#include "cli/view/view_options.hpp"
#include "cli/view/viewer_process.hpp"
#include "record/recorder.hpp"

namespace tickline::cli {
namespace {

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

std::vector<tl_stat_row> current_stats(const std::string& output, pid_t pid, bool rotates) {
  try {
    return stat_table(output, pid);
  } catch (const Error&) {
    if (!rotates) throw;
    return {};  // It is between two parts.
  }
}

int record_program(const Arguments& arguments, const std::string& output,
                   const ViewerProcess* viewer) {
  const std::vector<std::string> command = arguments.texts("command");
  const bool replace = arguments.has("force");
  const bool lossless = arguments.has("lossless");
  const record::KernelOptions kernel = kernel_options(arguments);
  const Rotation rotate = rotation(arguments);

  const bool quiet = arguments.has("quiet");
  StatusRow status;
  std::optional<ProgressLine> finishing;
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
          [&](const record::RecordProgress& progress) {
            old_output.reset();  // The program has started.
            if (!quiet) status.show(progress_line(progress));
          },
      .on_notice =
          [&](const std::string& line) {
            status.erase();
            print_note(line);
          },
      .on_finishing =
          [&] {
            status.erase();
            if (!quiet) finishing.emplace(output, "finishing");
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
  if (result.failure) {
    print_earlier_parts(capture);
    print_note(fmt::format(
        "{} holds the recording up to that error{}", output,
        command.empty() ? "" : fmt::format("; the program's status was {}", result.status)));
    return kExitBadInput;
  }
  capture.finish();
  finishing.reset();
  print_earlier_parts(capture);
  print_summary(output, result, kernel.sample_rate_hz != 0, address);
  return result.status;
}

int record_and_view(const Arguments& arguments, const std::string& output) {
  const ViewerProcess viewer(to_server_options(arguments, viewer_address(arguments)), output,
                             !arguments.has("no-open"));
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
  check_record_options(arguments);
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
      record_options(),
      run,
      true};
}

}  // namespace tickline::cli
