#pragma once

#include <memory>
#include <string>

#include "model/progress.hpp"
#include "store/reader.hpp"

namespace tickline::cli {

// How a path is called in messages.
std::string input_name(const std::string& path);

// Opens a capture, or else imports a trace into a temporary one. "-" is standard input.
std::unique_ptr<store::Reader> open_input(const std::string& path,
                                          const ProgressCallback& progress);

}  // namespace tickline::cli
