#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <string>

#include "model/file.hpp"

namespace tickline::server {

struct CaptureState {
  bool is_live = false;         // A recorder is writing it.
  std::int64_t generation = 0;  // Rises with each change that is seen.
};

// Notices changes to a capture without reading it. Any thread may ask.
class CaptureWatch {
 public:
  explicit CaptureWatch(const std::string& path);

  // If the file has gone, it stays as it was last seen.
  CaptureState look();

 private:
  using Stamp = std::array<std::int64_t, 4>;

  static Stamp stamp_of(const std::string& path);
  bool is_locked_by_another_process() const;

  std::string path_;
  std::mutex mutex_;
  // Kept open, because closing it would drop the locks that SQLite holds in this process.
  FileDescriptor file_;
  std::array<Stamp, 2> stamps_{};  // Of the file and its log.
  CaptureState state_;
};

}  // namespace tickline::server
