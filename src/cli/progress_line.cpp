#include "cli/progress_line.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "cli/open_input.hpp"
#include "cli/terminal.hpp"

namespace tickline::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto kSilence = 1s;
constexpr auto kDrawPeriod = 100ms;
// After this, the work has gone on to a part that does not report.
constexpr auto kShareLife = 2s;

std::string subject_once_ready(const std::vector<std::string>& inputs) {
  if (inputs.size() == 1 && inputs[0] == "-") {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    poll(&input, 1, -1);
  }
  return inputs_name(inputs);
}

}  // namespace

ProgressLine::ProgressLine(std::string subject, std::string stage)
    : first_subject_(subject), subject_(std::move(subject)), stage_(std::move(stage)) {
  if (!can_redraw(STDERR_FILENO)) return;
  // Signals stay with the threads that expect them.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  try {
    thread_ = std::thread([this] { draw_until_over(); });
  } catch (const std::system_error&) {
    is_over_ = true;  // The work can do without.
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

ProgressLine::ProgressLine(const std::vector<std::string>& inputs)
    : ProgressLine(subject_once_ready(inputs), "reading") {}

ProgressLine::~ProgressLine() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    is_over_ = true;
  }
  ended_.notify_one();
  thread_.join();
  show_passing_line("");
}

ProgressCallback ProgressLine::callback() {
  return callback(first_subject_);
}

ProgressCallback ProgressLine::callback(std::string subject) {
  return [this, subject = std::move(subject)](std::string_view stage, double share_done) {
    report(subject, stage, share_done);
  };
}

void ProgressLine::set_stage(std::string_view stage) {
  report(first_subject_, stage, -1);
}

void ProgressLine::report(std::string_view subject, std::string_view stage, double share_done) {
  if (!thread_.joinable()) return;
  const std::lock_guard lock(mutex_);
  subject_ = subject;
  stage_ = stage;
  share_done_ = share_done;
  reported_ = Clock::now();
}

void ProgressLine::draw_until_over() {
  std::unique_lock lock(mutex_);
  for (Clock::time_point next = start_ + kSilence;
       !ended_.wait_until(lock, next, [this] { return is_over_; });
       next = Clock::now() + kDrawPeriod) {
    const std::string line = text();
    lock.unlock();  // A terminal that is stopped must not stop the work.
    show_passing_line(line);
    lock.lock();
  }
}

std::string ProgressLine::text() const {
  const Clock::time_point now = Clock::now();
  const bool has_share = share_done_ >= 0 && share_done_ < 1 && now - reported_ < kShareLife;
  return fmt::format("{}: {}{} ({} s)", subject_, stage_,
                     has_share ? fmt::format(" {}%", static_cast<int>(100 * share_done_)) : "",
                     (now - start_) / 1s);
}

}  // namespace tickline::cli
