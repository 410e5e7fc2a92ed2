#include "cli/stop_signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace tickline::cli {
namespace {

std::atomic<int> exit_status;

void exit_now(int /*number*/) {
  _exit(exit_status);
}

}  // namespace

void exit_on_stop_signals(int status) {
  exit_status = status;
  std::signal(SIGINT, exit_now);
  std::signal(SIGTERM, exit_now);
  if (std::signal(SIGHUP, exit_now) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under nohup.
}

}  // namespace tickline::cli
