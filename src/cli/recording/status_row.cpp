#include "cli/recording/status_row.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "cli/terminal.hpp"

namespace tickline::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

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

StatusRow::StatusRow() : enabled_(can_redraw(STDERR_FILENO)), next_draw_(Clock::now() + 500ms) {}

void StatusRow::show(std::string_view text) {
  if (!enabled_ || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + 100ms;
  const unsigned row = free_bottom_row();
  if (row != reserved_row_) erase();
  if (row == 0) return;
  // Down and up again scrolls if the cursor is in that row. Then only the rows above it scroll.
  const std::string reserve = fmt::format("\033D\033M\0337\x1b[1;{}r\0338", row - 1);
  write_to_stderr(fmt::format("{}\0337\x1b[{};1H\x1b[0;2m{}\x1b[K\0338",
                              reserved_row_ == 0 ? reserve : "", row, fit_to_stderr(text)));
  reserved_row_ = row;
}

void StatusRow::erase() {
  if (reserved_row_ != 0) {
    write_to_stderr(fmt::format("\0337\x1b[r\x1b[{};1H\x1b[K\0338", reserved_row_));
  }
  reserved_row_ = 0;
}

}  // namespace tickline::cli
