#pragma once

#include <csignal>
#include <vector>

#include "model/file.hpp"

namespace tickline::record {

// While it lives, the signals that would end this process are queued instead. Only one may exist.
class SignalRelay {
 public:
  struct Signal {
    int number;
    // The terminal sent it to the whole foreground process group.
    bool reached_the_group;
  };

  SignalRelay();
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;
  ~SignalRelay();

  // Readable while a signal waits.
  int descriptor() const { return read_end_.get(); }
  std::vector<Signal> take_signals();

  // Puts back the dispositions and the mask that this process was started with. Safe after fork.
  void restore() const;

 private:
  struct Saved {
    int number;
    struct sigaction action;
  };

  FileDescriptor read_end_;
  FileDescriptor write_end_;
  std::vector<Saved> saved_actions_;
  sigset_t saved_mask_{};
};

}  // namespace tickline::record
