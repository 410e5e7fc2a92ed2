#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/temporary_path.hpp"
#include "model/file.hpp"

namespace tickline::cli {

// Where an export goes. A file is written beside its place and renamed at the end, so that a
// failure or a signal leaves nothing and spares what it would have replaced. "-", a pipe or a
// device is a stream, and gets the text as it comes.
class ExportOutput {
 public:
  // Only checks, so that a refusal comes before the input is read.
  ExportOutput(std::string path, bool replace);

  bool is_stream() const { return is_stream_; }
  const std::string& name() const { return name_; }

  void open();
  // Of a file, once it is open.
  const std::string& working_path() const { return working_path_; }
  int descriptor() const { return file_.get(); }
  void write(std::string_view text);
  void finish();

 private:
  std::string name_;
  std::string path_;  // With links followed.
  std::string working_path_;
  bool replace_;
  bool is_stream_ = false;
  std::optional<TemporaryPath> partial_;
  FileDescriptor file_;
};

}  // namespace tickline::cli
