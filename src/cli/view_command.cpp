#include <unistd.h>

#include "cli/browser.hpp"
#include "cli/command.hpp"
#include "cli/open_input.hpp"
#include "cli/stop_signals.hpp"
#include "cli/terminal.hpp"
#include "cli/view_options.hpp"

namespace tickline::cli {
namespace {

std::unique_ptr<server::ReaderPool> open_readers(const std::string& path) {
  StatusLine status;
  const InputCapture capture(path, status.progress(input_name(path)));
  return std::make_unique<server::ReaderPool>(
      server::CaptureFile{capture.path(), input_name(path), capture.is_temporary()});
}

int run(const Arguments& arguments) {
  const server::ServerOptions options = to_server_options(arguments);
  server::Server server(options);
  const auto readers = open_readers(arguments.text("file").value_or(""));
  exit_on_stop_signals(kExitDone);
  print_result(server.url() + "\n");
  if (!options.address.is_loopback) {
    print_note(options.address.text + " is open to other machines, and HTTP is not encrypted");
  }
  if (isatty(STDERR_FILENO) != 0) print_note("serving the viewer (Ctrl-C stops)");
  if (!arguments.has("no-open")) open_in_browser(server.url());
  server.serve(*readers);
}

}  // namespace

Command view_command() {
  std::vector<Option> options = view_options();
  options.insert(options.begin(), kFileOption);
  return {"view", "Explore a capture or a trace in the browser, also while it is recorded",
          "  tickline view game.tickline\n"
          "  tickline view compile.json.gz --no-open --port 8080\n"
          "  tickline view game.tickline --listen 0.0.0.0",
          options, run};
}

}  // namespace tickline::cli
