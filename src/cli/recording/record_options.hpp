// The options of `record`. Those of --keep, --attach, --auto and --view have their own files.

#pragma once

#include "cli/command.hpp"
#include "cli/recording/record_output.hpp"
#include "record/recorder.hpp"

namespace tickline::cli {

// All of them.
std::vector<Option> record_options();
// Throws a UsageError for an option that lacks another, or does not go with it.
void check_record_options(const Arguments& arguments);

std::uint64_t buffer_bytes(const Arguments& arguments);
record::KernelOptions kernel_options(const Arguments& arguments);
Rotation rotation(const Arguments& arguments);
// What --listen says for programs, and for --view.
std::optional<record::ListenOptions> listen_options(const Arguments& arguments);
std::optional<std::string> viewer_address(const Arguments& arguments);

}  // namespace tickline::cli
