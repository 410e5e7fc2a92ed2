#pragma once

#include "cli/command.hpp"

namespace tickline::cli {

Command train_command();

}  // namespace tickline::cli
