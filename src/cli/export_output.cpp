#include "cli/export_output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "cli/terminal.hpp"
#include "model/error.hpp"
#include "store/write/database_file.hpp"

namespace tickline::cli {

ExportOutput::ExportOutput(std::string path, bool replace)
    : name_(path == "-" ? "standard output" : path), path_(std::move(path)), replace_(replace) {
  struct stat status {};
  const bool exists = path_ != "-" && stat(path_.c_str(), &status) == 0;
  if (exists && S_ISDIR(status.st_mode)) throw Error(name_ + ": is a folder");
  is_stream_ = path_ == "-" || (exists && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)));
  if (is_stream_) return;
  if (exists && !S_ISREG(status.st_mode)) throw Error(name_ + ": is not a regular file");
  if (!replace) refuse_if_present(path_, name_);
  std::error_code unknown;
  const std::filesystem::path target = std::filesystem::canonical(path_, unknown);
  if (!unknown) path_ = target;
  const std::filesystem::path folder = std::filesystem::path(path_).parent_path();
  if (access(folder.empty() ? "." : folder.c_str(), W_OK) != 0) {
    throw_system_error(name_ + ": cannot create");
  }
}

void ExportOutput::open() {
  if (!is_stream_) {
    file_.emplace(path_, name_);
    return;
  }
  stream_ = FileDescriptor(path_ == "-" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                        : ::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  if (!stream_) throw_system_error(name_ + ": cannot create");
}

void ExportOutput::write(std::string_view text) const {
  if (file_) return file_->write(text);
  print_piece(stream_.get(), text, name_);
}

void ExportOutput::finish(bool is_database) {
  if (!file_) return;
  file_->wait_for_disk();
  // The file may have appeared meanwhile.
  if (!replace_) refuse_if_present(path_, name_);
  if (is_database) store::remove_journals(path_);
  file_->publish(replace_);
}

}  // namespace tickline::cli
