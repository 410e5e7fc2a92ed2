#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/join/join.hpp"
#include "formats/wanted.hpp"
#include "model/pending_file.hpp"
#include "model/progress.hpp"
#include "reports/arguments.hpp"
#include "store/reader.hpp"

namespace tickline::cli {

// How a path is called in messages.
std::string input_name(const std::string& path);
// "a.json and 2 more".
std::string inputs_name(const std::vector<std::string>& paths);

// Throws if both "file" and "baseline" are standard input.
void expect_one_standard_input(const reports::Arguments& arguments);

// Joins the files, and tells the user of those that count once. Returns how many were joined.
std::size_t join_inputs(const std::vector<std::string>& paths, Sink& sink,
                        const formats::JoinOptions& options);

// A capture, or else a temporary one made of a trace, a spool, a folder of spools or several
// inputs. "-" is standard input. A Reader keeps a temporary capture open after this has gone.
class InputCapture {
 public:
  InputCapture(const std::string& path, const ProgressCallback& progress);
  InputCapture(const std::vector<std::string>& paths, const ProgressCallback& progress,
               formats::Wanted wanted = {});

  const std::string& path() const { return scratch_ ? scratch_->working_path() : path_; }
  bool is_temporary() const { return scratch_.has_value(); }

 private:
  std::string path_;
  std::optional<PendingFile> scratch_;
};

std::unique_ptr<store::Reader> open_input(const std::string& path,
                                          const ProgressCallback& progress);
std::unique_ptr<store::Reader> open_inputs(const std::vector<std::string>& paths,
                                           const ProgressCallback& progress,
                                           formats::Wanted wanted = {});

}  // namespace tickline::cli
