#include "cli/top/followed_capture.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <filesystem>
#include <thread>

#include "cli/progress_line.hpp"
#include "cli/terminal.hpp"
#include "model/error.hpp"

namespace tickline::cli {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

// From making its file, a recorder has this long for its first commit.
constexpr std::time_t kStartSeconds = 5;

bool is_fresh(const struct stat& status) {
  return S_ISREG(status.st_mode) && std::abs(std::time(nullptr) - status.st_mtime) < kStartSeconds;
}

void wait_for_file(const std::string& path) {
  struct stat status {};
  const auto is_missing = [&] { return stat(path.c_str(), &status) != 0 && errno == ENOENT; };
  if (is_missing()) {
    std::error_code ignored;
    if (!fs::is_directory(fs::absolute(path, ignored).parent_path(), ignored)) return;
    print_note(
        fmt::format("{} does not exist; waiting for it to be recorded (Ctrl-C stops)", path));
  }
  while (is_missing() || (status.st_size == 0 && is_fresh(status))) {
    std::this_thread::sleep_for(50ms);
  }
}

}  // namespace

FollowedCapture::FollowedCapture(const std::string& path) : name_(input_name(path)) {
  if (path != "-") wait_for_file(path);
  ProgressLine progress(std::vector{path});
  watch_.emplace(input_.emplace(path, progress.callback()).path());
}

bool FollowedCapture::has_changed() {
  const server::CaptureState now = watch_->look();
  return state_ == State::kStarting || now.generation != seen_.generation ||
         now.is_live != seen_.is_live;
}

// A recorder has a log only from its first commit on, and one that was killed leaves it behind.
bool FollowedCapture::may_be_starting() const {
  struct stat status {};
  std::error_code ignored;
  return !input_->is_temporary() && stat(path().c_str(), &status) == 0 && is_fresh(status) &&
         !fs::exists(fs::canonical(path(), ignored).concat("-wal"), ignored);
}

void FollowedCapture::read(const std::function<void(store::Reader&)>& use) {
  // Before the rest, so that a first commit in between does not look like a killed recorder.
  const bool is_young = may_be_starting();
  seen_ = watch_->look();
  struct stat status {};
  if (stat(path().c_str(), &status) == 0 && std::cmp_not_equal(status.st_ino, inode_)) {
    inode_ = static_cast<std::int64_t>(status.st_ino);
    ++recordings_;
  }
  std::optional<store::Reader> reader;
  try {
    reader.emplace(path(), name_);
  } catch (const Error&) {
    // The recorder may also have removed its log between two steps of opening.
    if (is_young || watch_->look().generation != seen_.generation) {
      state_ = State::kStarting;
      return;
    }
    state_ = State::kCutOff;
    throw;
  }
  state_ = reader->info().complete != 0 ? State::kFinished
           : seen_.is_live              ? State::kRecording
           : is_young                   ? State::kStarting
                                        : State::kCutOff;
  if (state_ != State::kStarting) reader->with_named_damage([&] { use(*reader); });
}

bool is_due_to_recording(const Warning& warning) {
  return warning.code == "incomplete" || warning.code == "unfinished_zones";
}

}  // namespace tickline::cli
