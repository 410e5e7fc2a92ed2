#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/pending_file.hpp"

namespace tickline::cli {

// Where an export goes. A file appears only when it is finished. "-", a pipe or a device is a
// stream, and gets the text as it comes.
class ExportOutput {
 public:
  // Only checks, so that a refusal comes before the input is read.
  ExportOutput(std::string path, bool replace);

  bool is_stream() const { return is_stream_; }
  const std::string& name() const { return name_; }

  void open();
  // Of a file, once it is open.
  const std::string& working_path() const { return file_.value().working_path(); }
  void write(std::string_view text) const;
  void finish(bool is_database);

 private:
  std::string name_;
  std::string path_;  // With links followed.
  bool replace_;
  bool is_stream_ = false;
  std::optional<PendingFile> file_;
  FileDescriptor stream_;
};

}  // namespace tickline::cli
