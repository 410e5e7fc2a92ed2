#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "model/progress.hpp"

namespace tickline::cli {

// Shows "<subject>: <stage> 42% (3 s)" on stderr while it lives, once that is for over a second,
// and only on a terminal. A thread of its own draws it, so it also covers work that reports
// nothing. One at a time.
class ProgressLine {
 public:
  ProgressLine(std::string subject, std::string stage);
  // For reading these files. If that is standard input alone, it first waits for input to come:
  // until then the program that sends it may be asking a question on the terminal.
  explicit ProgressLine(const std::vector<std::string>& inputs);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // These must not outlive this. The subject changes with the callback's next call.
  ProgressCallback callback();
  ProgressCallback callback(std::string subject);
  void set_stage(std::string_view stage);

 private:
  using Clock = std::chrono::steady_clock;

  void report(std::string_view subject, std::string_view stage, double share_done);
  void draw_until_over();
  std::string text() const;

  const std::string first_subject_;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  std::condition_variable ended_;
  bool is_over_ = false;
  std::string subject_;
  std::string stage_;
  double share_done_ = -1;
  Clock::time_point reported_;
  std::thread thread_;
};

}  // namespace tickline::cli
