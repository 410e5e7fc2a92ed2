#include <exception>

#include "cli/command.hpp"
#include "reports/gates/check/junit_file.hpp"

namespace tickline::cli {

Command check_command(const reports::Report& report) {
  Command command = report_command(report);
  command.run = [run = command.run](const Arguments& arguments) {
    try {
      return run(arguments);
    } catch (const std::exception& error) {
      if (const auto junit = arguments.text("junit"))
        reports::fail_junit_file(*junit, error.what());
      throw;
    }
  };
  return command;
}

}  // namespace tickline::cli
