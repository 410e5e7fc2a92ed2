#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <string>

#include "model/error.hpp"
#include "model/pending_file.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {

// A trace in a named pipe. A command that reads it cannot finish until end() is called.
class HeldInput {
 public:
  HeldInput() {
    if (mkfifo(path_.c_str(), 0600) != 0) throw_system_error(path_);
  }

  const std::string& path() const { return path_; }

  // Returns once a command has read most of it.
  void begin() {
    pipe_ = FileDescriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    write_all(pipe_.get(), R"([{"ph":"X","ts":1,"dur":2,"name":"work"})", path_);
    write_all(pipe_.get(), std::string(2 << 20, ' '), path_);
  }

  void end() {
    write_all(pipe_.get(), "]", path_);
    pipe_ = {};
  }

 private:
  TempFolder folder_;
  std::string path_ = folder_.file("trace.json");
  FileDescriptor pipe_;
};

}  // namespace tickline::test
