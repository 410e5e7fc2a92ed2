#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/file.hpp"
#include "model/temporary_path.hpp"

namespace tickline {

// A file that has no name until it is whole, so nothing is left however the process ends, and what
// it would replace is spared. Where the system has no such files, it is PATH.PID.partial, which
// only SIGKILL leaves behind.
class PendingFile {
 public:
  // For this process alone, in temporary_folder(). It is never published.
  PendingFile();
  // `name` stands for the file in errors.
  PendingFile(std::string path, std::string name);

  int descriptor() const { return file_.get(); }
  // Opens it in this process, until it is published.
  const std::string& working_path() const { return working_path_; }

  void write(std::string_view bytes) const;
  void wait_for_disk() const;
  // Gives it its name in one step. Throws if that is taken, unless it is to be replaced.
  void publish(bool replace);

 private:
  void create(unsigned permissions);
  const std::string& claim_partial_name();

  std::string path_;
  std::string name_;
  std::string working_path_;
  std::optional<TemporaryPath> partial_;
  FileDescriptor file_;
};

// Whether this is the working path of a file without a name.
bool is_unnamed_file(const std::string& path);

// Throws if anything has this name, even a link to nothing.
void refuse_if_present(const std::string& path, const std::string& name);

// Writes all of it, or throws an Error that starts with the name.
void write_all(int descriptor, std::string_view bytes, const std::string& name);

// A small file through a PendingFile.
void write_whole_file(const std::string& path, std::string_view bytes, bool replace);

}  // namespace tickline
