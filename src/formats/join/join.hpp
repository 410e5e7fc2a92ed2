#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/error.hpp"
#include "model/progress.hpp"
#include "model/sink.hpp"

namespace tickline::formats {

// One of several named files cannot be read; JoinOptions::keep_going would have left it out.
class UnreadableFile : public Error {
 public:
  using Error::Error;
};

struct JoinOptions {
  // A named file that cannot be read is left out with a warning, as one in a folder always is.
  bool keep_going = false;
  // Files that are no input even if a folder holds them, such as the output.
  std::vector<std::string> outputs;
  ProgressCallback progress = [](std::string_view, double) {};
  // Gets "<path>: <cause>" for each file that cannot be read and is left out.
  std::function<void(std::string_view)> on_unreadable = [](std::string_view) {};
};

struct JoinResult {
  std::size_t joined_files = 0;
  std::vector<std::string> repeated_files;  // Left out, because others hold all their events.
};

// Delivers captures, spools and trace files, and folders of them, with their clocks lined up. What
// several of them hold counts once. The sink must be new, and the caller commits.
//
// Throws if nothing can be read, or if captures overlap in a way that cannot be separated.
JoinResult join_files(const std::vector<std::string>& paths, Sink& sink,
                      const JoinOptions& options);

}  // namespace tickline::formats
