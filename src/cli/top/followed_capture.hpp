#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/open_input.hpp"
#include "server/capture_watch.hpp"

namespace tickline::cli {

// A capture that may still be recorded, or a trace, which never changes.
class FollowedCapture {
 public:
  enum class State { kStarting, kRecording, kFinished, kCutOff };

  // Waits for a file that is not there yet, and says so on stderr.
  explicit FollowedCapture(const std::string& path);

  // Whether read() may now give something new.
  bool has_changed();
  // Gives a new snapshot, unless the recorder has not committed one yet. None is kept, because it
  // would stop the recorder's checkpoints.
  void read(const std::function<void(store::Reader& reader)>& use);

  // As of the last read().
  State state() const { return state_; }
  bool is_over() const { return state_ == State::kFinished || state_ == State::kCutOff; }
  // Rises when a new file takes the path, as after `record --force`.
  std::int64_t recordings() const { return recordings_; }
  const std::string& name() const { return name_; }
  const std::string& path() const { return input_->path(); }

 private:
  bool may_be_starting() const;

  std::string name_;
  std::optional<InputCapture> input_;
  std::optional<server::CaptureWatch> watch_;
  server::CaptureState seen_;
  State state_ = State::kStarting;
  std::int64_t inode_ = 0;
  std::int64_t recordings_ = 0;
};

// Whether every capture that is still being recorded has such a warning.
bool is_due_to_recording(const Warning& warning);

}  // namespace tickline::cli
