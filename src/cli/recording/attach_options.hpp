// The options of `record --attach`.

#pragma once

#include "cli/command.hpp"
#include "record/attach/attachment.hpp"

namespace tickline::cli {

std::vector<Option> attach_options();
// Nothing without --attach. Throws a UsageError for an option that does not go with it.
std::optional<record::AttachOptions> to_attach_options(const Arguments& arguments);
// For the name of a capture.
std::string attached_program(const record::AttachOptions& options);

}  // namespace tickline::cli
