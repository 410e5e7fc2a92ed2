#include "server/capture_watch.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace tickline::server {

CaptureWatch::CaptureWatch(const std::string& path) {
  // The log lies beside the file itself, not beside a link to it.
  std::error_code missing;
  path_ = std::filesystem::canonical(path, missing);
}

CaptureState CaptureWatch::look() {
  const std::lock_guard lock(mutex_);
  const std::string log = path_ + "-wal";
  const std::int64_t inode = stamp_of(path_)[0];
  if (inode != 0 && inode != stamps_[0][0]) {
    file_ = FileDescriptor(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  }
  // A killed recorder leaves its log, but not its lock. This comes before the stamps, so that a
  // state that is not live includes the last change.
  state_.is_live = access(log.c_str(), F_OK) == 0 && is_locked_by_another_process();
  const std::array stamps{stamp_of(path_), stamp_of(log)};
  if (inode != 0 && stamps != stamps_) {
    stamps_ = stamps;
    ++state_.generation;
  }
  return state_;
}

CaptureWatch::Stamp CaptureWatch::stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_sec,
          status.st_mtim.tv_nsec};
}

bool CaptureWatch::is_locked_by_another_process() const {
  struct flock whole_file {};
  whole_file.l_type = F_WRLCK;
  return fcntl(file_.get(), F_GETLK, &whole_file) == 0 && whole_file.l_type != F_UNLCK;
}

}  // namespace tickline::server
