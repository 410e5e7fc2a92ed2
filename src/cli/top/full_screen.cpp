#include "cli/top/full_screen.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "cli/terminal.hpp"
#include "model/error.hpp"
#include "reports/text/terminal_text.hpp"

namespace tickline::cli {
namespace {

// The other screen, with no cursor and no wrapping; and back.
constexpr std::string_view kEnter = "\x1b[?1049h\x1b[?25l\x1b[?7l";
constexpr std::string_view kLeave = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
constexpr std::array kSignals{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE, SIGUSR1, SIGUSR2,
                              SIGALRM, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGTSTP};
constexpr FullScreen::Size kUsualSize{80, 24};

termios usual_modes;
std::array<struct sigaction, NSIG> usual_actions;
std::atomic<bool> was_suspended;

// These two are safe in a signal handler. Nothing is to be done if they fail.
void switch_terminal(const termios& modes, std::string_view sequence) {
  tcsetattr(STDIN_FILENO, TCSANOW, &modes);
  [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, sequence.data(), sequence.size());
}

void take_terminal() {
  termios modes = usual_modes;
  modes.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  switch_terminal(modes, kEnter);
}

// Lets the signal do what it would have done. If the process lives on, so does the screen.
void on_signal(int number) {
  const int saved_errno = errno;
  switch_terminal(usual_modes, kLeave);
  struct sigaction own {};
  sigaction(number, &usual_actions[number], &own);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(number);
  sigaction(number, &own, nullptr);
  take_terminal();
  was_suspended = true;
  errno = saved_errno;
}

// Unlike a name, a line has what matters most at its start.
std::string cut_to_width(std::string text, std::size_t width) {
  if (reports::display_width(text) <= width) return text;
  std::size_t end = 0;
  for (std::size_t used = 0, next = 1; next <= text.size(); ++next) {
    if (next < text.size() && (text[next] & 0xc0) == 0x80) continue;
    used += reports::display_width(std::string_view(text).substr(end, next - end));
    if (used >= width) break;
    end = next;
  }
  return text.replace(end, std::string::npos, "\u2026");
}

// Takes one key from the front. An unknown sequence gives 0.
int take_key(std::string_view& input) {
  const bool is_sequence =
      input.size() > 2 && input[0] == key::kEscape && (input[1] == '[' || input[1] == 'O');
  if (!is_sequence) {
    const auto character = static_cast<unsigned char>(input[0]);
    input.remove_prefix(1);
    return character;
  }
  const std::size_t last = std::min(input.find_first_not_of("0123456789;", 2), input.size() - 1);
  const std::string_view sequence = input.substr(2, last - 1);
  input.remove_prefix(last + 1);
  constexpr std::array<std::pair<std::string_view, int>, 10> kKeys{{{"A", key::kUp},
                                                                    {"B", key::kDown},
                                                                    {"C", key::kRight},
                                                                    {"D", key::kLeft},
                                                                    {"5~", key::kPageUp},
                                                                    {"6~", key::kPageDown},
                                                                    {"H", key::kHome},
                                                                    {"1~", key::kHome},
                                                                    {"F", key::kEnd},
                                                                    {"4~", key::kEnd}}};
  for (const auto& [text, known] : kKeys) {
    if (text == sequence) return known;
  }
  return 0;
}

}  // namespace

bool FullScreen::is_possible() {
  return isatty(STDIN_FILENO) != 0 && can_redraw(STDOUT_FILENO);
}

FullScreen::FullScreen() {
  if (tcgetattr(STDIN_FILENO, &usual_modes) != 0) throw_system_error("cannot use the terminal");
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : kSignals) {
    sigaction(number, nullptr, &usual_actions[number]);
    if (usual_actions[number].sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
  take_terminal();
}

FullScreen::~FullScreen() {
  switch_terminal(usual_modes, kLeave);
  for (const int number : kSignals) sigaction(number, &usual_actions[number], nullptr);
}

FullScreen::Size FullScreen::size() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) {
    return kUsualSize;
  }
  return {size.ws_col, size.ws_row};
}

void FullScreen::draw(const std::vector<Line>& lines) {
  constexpr std::array kLooks{"0", "1", "7"};
  const Size now = size();
  std::string picture;
  for (std::size_t row = 0; row < now.height; ++row) {
    const Line line = row < lines.size() ? lines[row] : Line{};
    std::string text = cut_to_width(reports::terminal_text(line.text), now.width);
    const std::size_t spare = now.width - std::min(reports::display_width(text), now.width);
    if (line.look == Line::Look::kInverse) text.append(spare, ' ');
    // Erasing after a full line would take its last character.
    const bool is_full = spare == 0 || line.look == Line::Look::kInverse;
    picture +=
        fmt::format("\x1b[{};1H\x1b[{}m{}\x1b[0m{}", row + 1,
                    kLooks.at(static_cast<std::size_t>(line.look)), text, is_full ? "" : "\x1b[K");
  }
  if (!was_suspended.exchange(false) && now == drawn_size_ && picture == drawn_) return;
  print_result(picture);
  drawn_ = std::move(picture);
  drawn_size_ = now;
}

std::vector<int> FullScreen::read_keys(std::chrono::milliseconds timeout) {
  pollfd terminal{STDIN_FILENO, POLLIN, 0};
  if (poll(&terminal, 1, static_cast<int>(timeout.count())) <= 0) return {};
  std::array<char, 1024> bytes{};
  const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return {};
  if (count <= 0) throw Error("the terminal has gone");
  std::vector<int> keys;
  for (std::string_view input(bytes.data(), count); !input.empty();)
    keys.push_back(take_key(input));
  return keys;
}

}  // namespace tickline::cli
