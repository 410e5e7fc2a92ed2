#include "cli/view/browser.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "cli/terminal.hpp"

namespace tickline::cli {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void reap_later(pid_t pid) {
  try {
    std::thread([pid] { waitpid(pid, nullptr, 0); }).detach();
  } catch (const std::system_error&) {
    return;  // One zombie does no harm.
  }
}

// The browser gets neither this terminal nor its Ctrl-C. Returns an errno, or 0.
int spawn_apart(std::string program, std::string argument) {
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&streams, fd, "/dev/null", O_RDWR, 0);
  }
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  const std::array<char*, 3> words{program.data(), argument.data(), nullptr};
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, words[0], &streams, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  if (error == 0) reap_later(pid);
  return error;
}

}  // namespace

void open_in_browser(const std::string& url) {
  std::string program = environment("BROWSER");
  if (program.empty()) {
    // Without a desktop, xdg-open would start a browser that draws text.
    if (environment("DISPLAY").empty() && environment("WAYLAND_DISPLAY").empty()) return;
    program = "xdg-open";
  }
  if (const int error = spawn_apart(program, url); error != 0) {
    print_note(fmt::format("cannot start {}: {}; open the URL in a browser", program,
                           std::generic_category().message(error)));
  }
}

}  // namespace tickline::cli
