#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "analysis/common/caveats.hpp"
#include "cli/command.hpp"
#include "cli/progress_line.hpp"
#include "cli/terminal.hpp"
#include "cli/top/top_screen.hpp"

namespace tickline::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> is_stopping;

// A second signal ends the process at once.
void finish_on_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) { is_stopping = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction usual {};
    sigaction(number, nullptr, &usual);
    if (usual.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
}

void refuse(const Arguments& arguments, std::initializer_list<const char*> options,
            std::string_view cause) {
  for (const char* option : options) {
    if (arguments.has(option)) throw reports::UsageError(fmt::format("--{} {}", option, cause));
  }
}

void log_hitches(const Arguments& arguments) {
  refuse(arguments, {"group", "tree", "sort", "filter", "path", "last", "frame", "frames", "limit"},
         "does not go with --hitches");
  reports::HitchLog log(arguments);
  const reports::Style style{.json = arguments.has("json"), .width = terminal_width(STDOUT_FILENO)};
  FollowedCapture capture(arguments.text("file").value_or(""));
  std::vector<Warning> warnings;
  bool is_following = false;
  for (bool is_done = false; !is_done;) {
    // Printing may block, and must not hold the recorder's checkpoints up meanwhile.
    std::string entries;
    const bool is_asked_to_stop = is_stopping || arguments.has("once");
    capture.read([&](store::Reader& reader) {
      const ProgressLine progress(capture.name(), "reading");
      is_done = is_asked_to_stop || capture.is_over();
      log.advance(reader, is_done, [&](const analysis::LiveHitch& hitch) {
        entries += log.entry(reader, hitch, style);
        if (capture.is_over()) print_result(std::exchange(entries, ""));
      });
      if (is_done) warnings = analysis::caveats(reader, {});
    });
    if (!is_done && !std::exchange(is_following, true)) {
      finish_on_stop_signals();
      print_note(fmt::format("following {} (Ctrl-C stops)", capture.name()));
    }
    print_result(entries);
    if (is_stopping && capture.state() == FollowedCapture::State::kStarting) break;
    for (auto waited = 0ms; !is_done && !is_stopping && waited < 500ms; waited += 50ms) {
      std::this_thread::sleep_for(50ms);
    }
  }
  if (is_following && capture.is_over()) print_note("the recording has ended");
  print_result(log.totals(style));
  if (!capture.is_over()) std::erase_if(warnings, is_due_to_recording);
  print_warnings(warnings);
}

}  // namespace

Command top_command(const reports::Report& report) {
  using Kind = Option::Kind;
  Command command = report_command(report);
  command.options.insert(
      command.options.end() - 1,
      {{Kind::kFlag, "once", "", "Print what there is now, and do not follow the recording"},
       {Kind::kFlag, "hitches", "", "Log the tree of each hitch as it happens, and then totals"},
       reports::kBudgetOption,
       {Kind::kValue, "min", "AMOUNT",
        "Hide smaller zones of a hitch: 2ms, or 5% of it (default)"}});
  command.run = [print_table = command.run](const Arguments& arguments) {
    if (arguments.has("hitches")) {
      log_hitches(arguments);
    } else if (arguments.has("once") || arguments.has("json") || !FullScreen::is_possible()) {
      refuse(arguments, {"budget", "min"}, "needs --hitches");
      return print_table(arguments);
    } else {
      TopScreen(arguments).run();
    }
    return kExitDone;
  };
  return command;
}

}  // namespace tickline::cli
