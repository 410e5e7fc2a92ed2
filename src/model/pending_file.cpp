#include "model/pending_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>

#include "model/error.hpp"

namespace tickline {
namespace {

constexpr std::string_view kOwnDescriptors = "/proc/self/fd/";

std::string unused_temporary_path() {
  std::random_device random;
  return fmt::format("{}/tickline-{:08x}{:08x}", temporary_folder(), random(), random());
}

bool give_name(const std::string& unnamed, const std::string& path) {
  return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

PendingFile::PendingFile() : path_(unused_temporary_path()), name_(temporary_folder()) {
  create(0600);
}

PendingFile::PendingFile(std::string path, std::string name)
    : path_(std::move(path)), name_(std::move(name)) {
  create(0666);
}

void PendingFile::create(unsigned permissions) {
  // Else a name that is too long would be found out only after all the work.
  if (access(path_.c_str(), F_OK) != 0 && errno == ENAMETOOLONG)
    throw_system_error(name_ + ": cannot create");
  const std::filesystem::path folder = std::filesystem::path(path_).parent_path();
  file_ = FileDescriptor(
      open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, permissions));
  working_path_ = fmt::format("{}{}", kOwnDescriptors, file_.get());
  if (file_ && is_unnamed_file(working_path_) && access(working_path_.c_str(), R_OK | W_OK) == 0)
    return;
  working_path_ = claim_partial_name();
  file_ = FileDescriptor(
      open(working_path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions));
  if (!file_) throw_system_error(name_ + ": cannot create");
}

const std::string& PendingFile::claim_partial_name() {
  const std::string& partial =
      partial_.emplace(fmt::format("{}.{}.partial", path_, getpid())).get();
  unlink(partial.c_str());  // Of a process that had this id before.
  return partial;
}

void PendingFile::write(std::string_view bytes) const {
  write_all(file_.get(), bytes, name_);
}

void PendingFile::wait_for_disk() const {
  if (fsync(file_.get()) != 0) throw_system_error(name_ + ": cannot write");
}

void PendingFile::publish(bool replace) {
  std::string from = working_path_;
  if (!partial_) {
    if (give_name(working_path_, path_)) return;
    if (errno != EEXIST) throw_system_error(name_ + ": cannot create");
    if (!replace) refuse_if_present(path_, name_);
    // Only a rename replaces in one step, and it needs a name to start from.
    from = claim_partial_name();
    if (!give_name(working_path_, from)) throw_system_error(name_ + ": cannot create");
  }
  if (replace ||
      renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, path_.c_str(), RENAME_NOREPLACE) != 0) {
    // The file has appeared meanwhile, or its file system lacks that kind of rename.
    if (!replace) refuse_if_present(path_, name_);
    if (std::rename(from.c_str(), path_.c_str()) != 0)
      throw_system_error(name_ + ": cannot create");
  }
  partial_.reset();
}

bool is_unnamed_file(const std::string& path) {
  struct stat status {};
  return path.starts_with(kOwnDescriptors) && stat(path.c_str(), &status) == 0 &&
         S_ISREG(status.st_mode) && status.st_nlink == 0;
}

void refuse_if_present(const std::string& path, const std::string& name) {
  struct stat status {};
  if (lstat(path.c_str(), &status) == 0) {
    throw Error(name + ": exists already; use --force to replace it");
  }
}

void write_all(int descriptor, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor, bytes.data(), bytes.size()));
    if (written < 0) throw_system_error(name + ": cannot write");
    bytes.remove_prefix(written);
  }
}

void write_whole_file(const std::string& path, std::string_view bytes, bool replace) {
  PendingFile file(path, path);
  file.write(bytes);
  file.wait_for_disk();
  file.publish(replace);
}

}  // namespace tickline
