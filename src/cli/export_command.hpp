#pragma once

#include "cli/command.hpp"

namespace tickline::cli {

Command export_command();

}  // namespace tickline::cli
