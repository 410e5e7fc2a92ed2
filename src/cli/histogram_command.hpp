#pragma once

#include "cli/command.hpp"

namespace tickline::cli {

// Unlike its report, it takes any number of captures and histogram strings.
Command histogram_command();

}  // namespace tickline::cli
