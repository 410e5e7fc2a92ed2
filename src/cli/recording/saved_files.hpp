#pragma once

#include <mutex>

#include "record/flight/stretch.hpp"

namespace tickline::cli {

// The files of a flight recorder: game.tickline, then game.0001.tickline, and so on. Each appears
// whole. Past the cap a worse one displaces the least bad.
class SavedFiles {
 public:
  // Throws now if the first could not be written.
  SavedFiles(std::string path, bool replace, std::size_t max_files);

  // One thread at a time. A failure becomes a note, since the next save may succeed.
  void save(record::Stretch& stretch);
  // Any thread may take the lines for the user.
  std::vector<std::string> take_notes();

  // These are for after the last save.
  bool has_failed() const { return has_failed_; }
  bool is_empty() const { return saves_ == 0; }
  void write_empty_capture(const std::vector<Warning>& warnings) const;
  // `given_up` stretches never came to save().
  std::string summary(std::int64_t given_up) const;

 private:
  struct File {
    std::string path;
    Trigger worst;
  };

  void save_or_throw(record::Stretch& stretch);
  void note(std::string line);

  const std::string path_;
  const bool replace_;
  const std::size_t max_files_;
  const std::string recording_id_;
  std::vector<File> files_;  // Oldest first.
  std::int64_t saves_ = 0;
  std::int64_t left_out_ = 0;
  std::int64_t last_number_ = 0;
  bool has_failed_ = false;

  std::mutex notes_mutex_;
  std::vector<std::string> notes_;
};

}  // namespace tickline::cli
