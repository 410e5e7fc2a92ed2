#pragma once

// Commands that do more than their reports, because they deal with a running recording.

#include "cli/command.hpp"

namespace tickline::cli {

Command top_command(const reports::Report& report);
Command groups_command(const reports::Report& report);

}  // namespace tickline::cli
