#pragma once

#include <atomic>
#include <string>

namespace tickline {

// Removes a file at the end of its scope, or when a signal ends the process. It leaves alone the
// signals that are ignored or handled already.
class TemporaryPath {
 public:
  explicit TemporaryPath(std::string path);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  const std::string& get() const { return path_; }

 private:
  std::string path_;
  std::atomic<const char*>* slot_ = nullptr;
};

}  // namespace tickline
