#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "model/error.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kUsualWidth = 80;

// Nothing is to be done if this fails.
void write_to_stderr(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

bool can_redraw() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_system_error("cannot write the result");
  }
}

void print_note(std::string_view text) {
  write_to_stderr(fmt::format("tickline: {}\n", reports::terminal_text(text)));
}

void print_warnings(const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings) {
    print_note(fmt::format("warning: {} [{}: {}]", warning.message, warning.code,
                           reports::format_count(warning.count)));
  }
}

std::size_t terminal_width(int fd) {
  winsize size{};
  if (ioctl(fd, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col == 0 ? kUsualWidth : size.ws_col;
}

StatusLine::StatusLine() : enabled_(can_redraw()), next_draw_(Clock::now() + 500ms) {}

bool StatusLine::is_due() const {
  return enabled_ && Clock::now() >= next_draw_;
}

void StatusLine::show(std::string_view text) {
  if (!is_due()) return;
  next_draw_ = Clock::now() + 100ms;
  visible_ = true;
  const std::string line =
      reports::fit_width(reports::terminal_text(text), terminal_width(STDERR_FILENO) - 1);
  write_to_stderr(fmt::format("\r{}\x1b[K", line));
}

void StatusLine::erase() {
  if (visible_) write_to_stderr("\r\x1b[K");
  visible_ = false;
}

ProgressCallback StatusLine::progress(std::string subject) {
  return [this, subject = std::move(subject)](std::string_view stage, double share_done) {
    if (!is_due()) return;
    show(share_done < 0 ? fmt::format("{}: {}", subject, stage)
                        : fmt::format("{}: {} {:.0f}%", subject, stage, 100 * share_done));
  };
}

}  // namespace tickline::cli
