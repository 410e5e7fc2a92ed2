#include "table/on_terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "model/error.hpp"
#include "support/paths.hpp"

namespace tickline::test {

OnTerminal::OnTerminal(std::vector<std::string> arguments)
    : master_(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
  if (!master_ || unlockpt(master_.get()) != 0) throw_system_error("cannot open a terminal");
  terminal_ = FileDescriptor(open(ptsname(master_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
  resize(100, 30);
  arguments.insert(arguments.begin(), binary_path("bin/tickline"));
  const auto attach = [this] {
    std::signal(SIGTSTP, SIG_DFL);
    for (const int fd : {0, 1, 2}) dup2(terminal_.get(), fd);
  };
  process_.emplace(arguments, RunOptions{.environment = {"TERM=xterm"}, .before_exec = attach});
}

void OnTerminal::type(std::string_view keys) const {
  if (write(master_.get(), keys.data(), keys.size()) < 0) throw_system_error("cannot type");
}

void OnTerminal::resize(int columns, int rows) const {
  const winsize size{static_cast<unsigned short>(rows), static_cast<unsigned short>(columns)};
  ioctl(master_.get(), TIOCSWINSZ, &size);
}

const std::string& OnTerminal::output() {
  std::array<char, 4096> bytes{};
  for (ssize_t count = 0; (count = read(master_.get(), bytes.data(), bytes.size())) > 0;) {
    output_.append(bytes.data(), count);
  }
  return output_;
}

std::string OnTerminal::picture() {
  const std::string& all = output();
  std::string text;
  for (std::size_t at = all.rfind("\x1b[1;1H"); at < all.size(); ++at) {
    if (all[at] != '\x1b') {
      text += all[at];
      continue;
    }
    at = all.find_first_of("HKhlm", at);
    if (at == std::string::npos) break;
    if (all[at] == 'H' && !text.empty()) text += '\n';
  }
  // The line of keys is the last.
  return text.find("q quit") == std::string::npos ? "" : text;
}

bool OnTerminal::shows(const std::string& text, const std::string& absent) {
  return eventually([&] {
    const std::string now = picture();
    return now.find(text) != std::string::npos && now.find(absent) == std::string::npos;
  });
}

bool OnTerminal::is_as_usual() {
  termios modes{};
  tcgetattr(terminal_.get(), &modes);
  const std::size_t last_switch = output().rfind("\x1b[?1049");
  return (modes.c_lflag & ECHO) != 0 && (modes.c_lflag & ICANON) != 0 &&
         (last_switch == std::string::npos || output_.compare(last_switch + 7, 1, "l") == 0);
}

}  // namespace tickline::test
