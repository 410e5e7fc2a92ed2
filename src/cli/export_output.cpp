#include "cli/export_output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "model/error.hpp"

namespace tickline::cli {
namespace {

void refuse_if_present(const std::string& path, const std::string& name) {
  struct stat status {};
  if (lstat(path.c_str(), &status) == 0) {
    throw Error(name + ": exists already; use --force to replace it");
  }
}

}  // namespace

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
  if (is_stream_) {
    file_ = FileDescriptor(path_ == "-" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                        : ::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    working_path_ = partial_.emplace(path_ + "." + std::to_string(getpid()) + ".partial").get();
    unlink(working_path_.c_str());
    file_ = FileDescriptor(
        ::open(working_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  }
  if (!file_) throw_system_error(name_ + ": cannot create");
}

void ExportOutput::write(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(file_.get(), text.data(), text.size());
    if (written < 0 && errno != EINTR) throw_system_error(name_ + ": cannot write");
    if (written > 0) text.remove_prefix(written);
  }
}

void ExportOutput::finish() {
  if (is_stream_) return;
  if (fsync(file_.get()) != 0) throw_system_error(name_ + ": cannot write");
  // The file may have appeared meanwhile.
  if (!replace_) refuse_if_present(path_, name_);
  if (std::rename(working_path_.c_str(), path_.c_str()) != 0) {
    throw_system_error(name_ + ": cannot create");
  }
}

}  // namespace tickline::cli
