#pragma once

#include <string>

namespace tickline::cli {

// Removes a file at the end of its scope, or when a signal ends the process. Two at a time.
class TemporaryPath {
 public:
  explicit TemporaryPath(std::string path);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  const std::string& get() const { return path_; }

 private:
  std::string path_;
  std::size_t slot_;
};

}  // namespace tickline::cli
