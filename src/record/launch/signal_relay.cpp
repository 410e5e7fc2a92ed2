#include "record/launch/signal_relay.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>

#include "model/error.hpp"

namespace tickline::record {
namespace {

constexpr std::array kCaughtSignals{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                    SIGUSR1, SIGUSR2, SIGCHLD, SIGPIPE};

std::atomic<int> pipe_of_handler = -1;

void queue_signal(int number, siginfo_t* info, void* /*context*/) {
  if (number == SIGPIPE) return;  // A closed stderr must not cost the capture.
  const int saved_errno = errno;
  // When a terminal hangs up, only the leader of its session is told.
  const bool is_hangup_for_leader = number == SIGHUP && getsid(0) == getpid();
  const SignalRelay::Signal signal{number, info->si_code == SI_KERNEL && !is_hangup_for_leader};
  [[maybe_unused]] const ssize_t written = write(pipe_of_handler, &signal, sizeof signal);
  errno = saved_errno;
}

}  // namespace

SignalRelay::SignalRelay() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw_system_error("cannot create a pipe");
  read_end_ = FileDescriptor(ends[0]);
  write_end_ = FileDescriptor(ends[1]);
  pipe_of_handler = ends[1];

  struct sigaction action {};
  action.sa_sigaction = queue_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP;
  sigset_t caught;
  sigemptyset(&caught);
  for (const int number : kCaughtSignals) {
    Saved saved{number, {}};
    sigaction(number, nullptr, &saved.action);
    // Under nohup, a hangup stays ignored. An ignored SIGCHLD would lose the exit status.
    if (number == SIGHUP && saved.action.sa_handler == SIG_IGN) continue;
    saved_actions_.push_back(saved);
    sigaction(number, &action, nullptr);
    sigaddset(&caught, number);
  }
  pthread_sigmask(SIG_UNBLOCK, &caught, &saved_mask_);
}

SignalRelay::~SignalRelay() {
  restore();
  pipe_of_handler = -1;
}

void SignalRelay::restore() const {
  for (const Saved& saved : saved_actions_) sigaction(saved.number, &saved.action, nullptr);
  pthread_sigmask(SIG_SETMASK, &saved_mask_, nullptr);
}

std::vector<SignalRelay::Signal> SignalRelay::take_signals() {
  std::vector<Signal> signals;
  Signal signal{};
  while (read(read_end_.get(), &signal, sizeof signal) == sizeof signal) signals.push_back(signal);
  return signals;
}

}  // namespace tickline::record
