#include <csignal>
#include <exception>
#include <new>

#include "cli/command.hpp"
#include "cli/export_command.hpp"
#include "cli/terminal.hpp"

int main(int argc, char** argv) {
  using namespace tickline;
  // A write past the limit on file sizes then fails with an error that can be reported. Unlike
  // SIG_IGN, a handler is not passed on to a program that is recorded.
  struct sigaction previous {};
  sigaction(SIGXFSZ, nullptr, &previous);
  if (previous.sa_handler != SIG_IGN) std::signal(SIGXFSZ, [](int) {});

  try {
    std::vector<cli::Command> commands{cli::record_command(), cli::import_command(),
                                       cli::export_command(), cli::view_command()};
    for (const reports::Report& report : reports::all_reports()) {
      if (!report.on_command_line) continue;
      commands.push_back(report.name == "top"      ? cli::top_command(report)
                         : report.name == "groups" ? cli::groups_command(report)
                         : report.name == "check"  ? cli::check_command(report)
                                                   : cli::report_command(report));
    }
    commands.push_back(cli::histogram_command());
    commands.push_back(cli::train_command());
    return cli::dispatch(commands, {argv + 1, argv + argc});
  } catch (const std::bad_alloc&) {
    cli::print_note("out of memory");
  } catch (const std::exception& error) {
    cli::print_note(error.what());
  }
  return cli::kExitBadInput;
}
