// The options of `record --auto`.

#pragma once

#include "cli/command.hpp"
#include "record/launch/preloading.hpp"

namespace tickline::cli {

std::vector<Option> auto_options();
// Nothing without --auto.
std::optional<record::AutoOptions> to_auto_options(const Arguments& arguments);

}  // namespace tickline::cli
