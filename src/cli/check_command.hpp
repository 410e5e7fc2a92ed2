#pragma once

#include "cli/command.hpp"

namespace tickline::cli {

// The report's command, which also tells its JUnit file why it failed.
Command check_command(const reports::Report& report);

}  // namespace tickline::cli
