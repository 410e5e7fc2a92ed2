#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/temp_folder.hpp"

namespace tickline::test {

struct RunOptions {
  std::string input;
  std::vector<std::string> environment;  // "NAME=value", added to the test's own.
  std::string folder;                    // Empty: the test's own.
  std::function<void()> before_exec;     // Runs in the child.
};

struct RunResult {
  int status = 0;  // 128 + n after signal n.
  std::string out;
  std::string err;
};

// A real process in a group of its own. The group is killed when this goes out of scope.
class ChildProcess {
 public:
  explicit ChildProcess(const std::vector<std::string>& command, const RunOptions& options = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  pid_t pid() const { return pid_; }
  // Returns stdout once it holds the text. Throws if a minute passes first.
  std::string wait_for_output(std::string_view text) const;
  RunResult wait();

 private:
  TempFolder streams_;
  pid_t pid_ = 0;
};

RunResult run(const std::vector<std::string>& command, const RunOptions& options = {});
// Runs the built `tickline` with these arguments.
RunResult run_tickline(std::vector<std::string> arguments, const RunOptions& options = {});

// Polls until the condition holds. Returns false if a minute passes first.
bool eventually(const std::function<bool()>& condition);

}  // namespace tickline::test
