#pragma once

#include <chrono>
#include <csignal>
#include <cstddef>

namespace tickline::record {

// Decides when a recording is over: when the command has ended, and so have the instrumented
// processes that it left behind.
class Ending {
 public:
  using Clock = std::chrono::steady_clock;

  // How long a descendant has to report after a launcher ends, or to tidy up after a Ctrl-C.
  static constexpr std::chrono::seconds kGrace{1};

  struct Situation {
    bool command_runs;
    bool has_descendants;
    std::size_t instrumented_processes;
  };

  // While the command runs, a signal is its business, short of a second SIGTERM.
  void note_signal(int number, bool command_runs) {
    if (number == SIGUSR1 || number == SIGUSR2) return;
    is_forced_ = is_forced_ || !command_runs || (number == SIGTERM && was_terminated_);
    was_terminated_ = was_terminated_ || number == SIGTERM;
    was_interrupted_ = true;
  }

  bool is_forced() const { return is_forced_; }

  bool is_over(const Situation& situation, Clock::time_point now) {
    if (is_forced_) return true;
    const bool has_instrumented = situation.instrumented_processes != 0;
    if (situation.command_runs || (has_instrumented && !was_interrupted_)) last_needed_ = now;
    if (situation.command_runs) return false;
    return (!situation.has_descendants && !has_instrumented) || now - last_needed_ >= kGrace;
  }

 private:
  Clock::time_point last_needed_ = Clock::now();
  bool was_interrupted_ = false;
  bool was_terminated_ = false;
  bool is_forced_ = false;
};

}  // namespace tickline::record
