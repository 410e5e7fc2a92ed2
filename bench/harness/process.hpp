#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "model/file.hpp"

namespace tickline::bench {

using Command = std::vector<std::string>;

// What a process printed and used.
struct Usage {
  std::string out;
  double wall_ns = 0;
  double own_cpu_ns = 0;  // Of all its threads, and none of its children.
  double all_cpu_ns = 0;  // With its children.
  double peak_bytes = 0;  // Resident; see PeakOf.
};

enum class PeakOf {
  // The kernel's exact figure, for the largest of the process and its children.
  kFamily,
  // The high-water mark of the process alone. It vanishes at exit, so it is read every 2 ms.
  kProcess,
};

// A child process. It is killed if nobody waits for it.
class Process {
 public:
  // The environment is "NAME=value", added to this process's.
  explicit Process(const Command& command, const std::vector<std::string>& environment = {});
  // Does work that needs much memory. A child's peak starts at its parent's size, so the harness
  // itself must stay small.
  Process(std::string name, const std::function<void()>& work);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Throws, with the process's stderr, unless it succeeds.
  Usage wait(PeakOf peak_of = PeakOf::kFamily);
  // Waits for it. Throws if the process ends first.
  std::string first_line();
  // The same for the first line of its stderr that holds the text: returns what follows that.
  std::string logged_after(std::string_view text);
  // Of the process alone, while it runs.
  double peak_bytes_so_far() const;
  // Sends SIGTERM, and waits.
  Usage stop();

 private:
  std::string rest_of_line(const FileDescriptor& stream, std::string_view text);

  std::string name_;
  FileDescriptor out_;
  FileDescriptor err_;
  std::chrono::steady_clock::time_point start_;
  pid_t pid_ = 0;
};

}  // namespace tickline::bench
