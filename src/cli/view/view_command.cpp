#include <unistd.h>

#include "cli/command.hpp"
#include "cli/open_input.hpp"
#include "cli/stop_signals.hpp"
#include "cli/terminal.hpp"
#include "cli/view/browser.hpp"
#include "cli/view/open_readers.hpp"
#include "cli/view/view_options.hpp"

namespace tickline::cli {
namespace {

int run(const Arguments& arguments) {
  const server::ServerOptions options = to_server_options(arguments);
  expect_one_standard_input(arguments);
  server::Server server(options);
  const auto baseline = open_readers(options.baseline_path);
  const auto readers = open_readers(arguments.texts("file"));
  exit_on_stop_signals(kExitDone);
  print_result(server.url() + "\n");
  if (!options.address.is_loopback) {
    print_note(options.address.text + " is open to other machines, and HTTP is not encrypted");
  }
  if (isatty(STDERR_FILENO) != 0) print_note("serving the viewer (Ctrl-C stops)");
  if (!arguments.has("no-open")) open_in_browser(server.url());
  server.serve({*readers, baseline.get()});
}

}  // namespace

Command view_command() {
  std::vector<Option> options = view_options();
  options.insert(options.begin(),
                 {Option::Kind::kPositionals, "file", "FILE",
                  "Captures, spools or traces, shown as one; - is standard input"});
  return {"view", "Explore a capture or a trace in the browser, also while it is recorded",
          "  tickline view game.tickline\n"
          "  tickline view app.tickline server.otlp.json\n"
          "  tickline view after.tickline --baseline before.tickline\n"
          "  tickline view compile.json.gz --no-open --port 8080\n"
          "  tickline view game.tickline --listen 0.0.0.0",
          options, run};
}

}  // namespace tickline::cli
