#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <termios.h>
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

// 0 if this is a background job, or a program has taken the whole screen.
unsigned free_bottom_row() {
  winsize size{};
  termios modes{};
  const bool is_free = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 2 &&
                       tcgetattr(STDERR_FILENO, &modes) == 0 && (modes.c_lflag & ICANON) != 0 &&
                       tcgetpgrp(STDERR_FILENO) == getpgrp();
  return is_free ? size.ws_row : 0;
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

bool can_redraw(int fd) {
  const char* kind = std::getenv("TERM");
  return isatty(fd) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

StatusLine::StatusLine(Place place)
    : place_(place), enabled_(can_redraw(STDERR_FILENO)), next_draw_(Clock::now() + 500ms) {}

bool StatusLine::is_due() const {
  return enabled_ && Clock::now() >= next_draw_;
}

void StatusLine::show(std::string_view text) {
  if (!is_due()) return;
  next_draw_ = Clock::now() + 100ms;
  const std::string line =
      reports::fit_width(reports::terminal_text(text), terminal_width(STDERR_FILENO) - 1);
  if (place_ == Place::kBottomRow) return show_in_bottom_row(line);
  visible_ = true;
  write_to_stderr(fmt::format("\r{}\x1b[K", line));
}

void StatusLine::show_in_bottom_row(const std::string& line) {
  const unsigned row = free_bottom_row();
  if (row != reserved_row_) erase();
  if (row == 0) return;
  // Down and up again scrolls if the cursor is in that row. Then only the rows above it scroll.
  const std::string reserve = fmt::format("\033D\033M\0337\x1b[1;{}r\0338", row - 1);
  write_to_stderr(fmt::format("{}\0337\x1b[{};1H\x1b[0;2m{}\x1b[K\0338",
                              reserved_row_ == 0 ? reserve : "", row, line));
  reserved_row_ = row;
}

void StatusLine::erase() {
  if (visible_) write_to_stderr("\r\x1b[K");
  if (reserved_row_ != 0) {
    write_to_stderr(fmt::format("\0337\x1b[r\x1b[{};1H\x1b[K\0338", reserved_row_));
  }
  visible_ = false;
  reserved_row_ = 0;
}

ProgressCallback StatusLine::progress(std::string subject) {
  return [this, subject = std::move(subject)](std::string_view stage, double share_done) {
    if (!is_due()) return;
    show(share_done < 0 ? fmt::format("{}: {}", subject, stage)
                        : fmt::format("{}: {} {:.0f}%", subject, stage, 100 * share_done));
  };
}

}  // namespace tickline::cli
