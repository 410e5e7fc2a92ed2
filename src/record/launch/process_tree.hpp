#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "model/error.hpp"
#include "record/launch/signal_relay.hpp"

namespace tickline::record {

// The command could not be started.
class LaunchError : public Error {
 public:
  using Error::Error;
};

// Looks for a program as a shell would. Throws LaunchError if there is none that can be run.
std::string find_program(const std::string& name);

// The recorder holds a descriptor for each live process. A command would inherit the limit, so
// ProcessTree does this once that has started.
void allow_many_descriptors();

// A running command and its descendants. Orphans among them become children of this process, which
// must have no children of its own.
class ProcessTree {
 public:
  // The command shares this process's streams, process group and environment, with each
  // "NAME=value" added.
  ProcessTree(const std::vector<std::string>& command, const std::vector<std::string>& settings,
              const SignalRelay& signals);

  // Collects those that have ended. Never waits.
  void reap();
  void forward(const SignalRelay::Signal& signal) const;

  // Once the command has ended: its exit status, or 128 + n after signal n.
  std::optional<int> status() const { return status_; }
  int fatal_signal() const { return fatal_signal_; }
  bool is_empty() const { return is_empty_; }

 private:
  pid_t pid_ = 0;
  std::optional<int> status_;
  int fatal_signal_ = 0;
  bool is_empty_ = false;
};

}  // namespace tickline::record
