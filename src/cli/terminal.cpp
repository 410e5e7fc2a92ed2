#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "model/error.hpp"
#include "model/pending_file.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::cli {
namespace {

constexpr std::size_t kUsualWidth = 80;

// Held while anything is written, so no line is drawn while a pager keeps the result waiting.
std::mutex screen_mutex;
bool has_passing_line = false;
bool is_inside_a_row = false;  // A result has stopped short of its line's end.

void erase_passing_line() {
  if (std::exchange(has_passing_line, false)) write_to_stderr("\r\x1b[K");
}

// Not for a background job, nor under a pager or a prompt for a password.
bool is_terminal_free() {
  constexpr tcflag_t kUsualModes = ICANON | ECHO;
  termios modes{};
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return tcgetattr(STDERR_FILENO, &modes) == 0 && (modes.c_lflag & kUsualModes) == kUsualModes &&
         (foreground < 0 || foreground == getpgrp());
}

void note_result(int fd, std::string_view text) {
  if (text.empty() || isatty(fd) == 0) return;
  erase_passing_line();
  is_inside_a_row = !text.ends_with('\n');
}

}  // namespace

void print_result(std::string_view text) {
  if (text.empty()) return;
  const std::lock_guard lock(screen_mutex);
  erase_passing_line();  // What reads a pipe may well print it.
  note_result(STDOUT_FILENO, text);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_system_error("cannot write the result");
  }
}

void print_piece(int fd, std::string_view text, const std::string& name) {
  const std::lock_guard lock(screen_mutex);
  note_result(fd, text);
  write_all(fd, text, name);
}

void print_note(std::string_view text) {
  const std::lock_guard lock(screen_mutex);
  erase_passing_line();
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

void write_to_stderr(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

std::string fit_to_stderr(std::string_view text) {
  return reports::fit_width(reports::terminal_text(text), terminal_width(STDERR_FILENO) - 1);
}

void show_passing_line(std::string_view text) {
  const std::lock_guard lock(screen_mutex);
  if (is_inside_a_row || !is_terminal_free()) {
    has_passing_line = false;  // The row is no longer ours.
  } else if (text.empty()) {
    erase_passing_line();
  } else {
    write_to_stderr(fmt::format("\r{}\x1b[K", fit_to_stderr(text)));
    has_passing_line = true;
  }
}

}  // namespace tickline::cli
