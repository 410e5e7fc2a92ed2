// The two processes talk over a socket pair. The server sends '+' and its URL once it has its port,
// or '-' and an error. The recorder sends a byte once the capture exists, and hangs up to end it.

#include "cli/view/viewer_process.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <thread>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "cli/view/browser.hpp"
#include "cli/view/open_readers.hpp"

namespace tickline::cli {
namespace {

// If the other side has gone, the next receive says so.
void send_packet(int socket, std::string_view text) {
  send(socket, text.data(), text.size(), MSG_NOSIGNAL);
}

// Empty once the other side has gone.
std::string receive_packet(int socket) {
  std::array<char, 8192> bytes{};
  const ssize_t size = TEMP_FAILURE_RETRY(recv(socket, bytes.data(), bytes.size(), 0));
  return {bytes.data(), size < 0 ? 0 : static_cast<std::size_t>(size)};
}

// Ctrl-C is for the program, and so are standard input and output.
void leave_the_terminal() {
  setsid();
  const FileDescriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  dup2(nothing.get(), STDIN_FILENO);
  dup2(nothing.get(), STDOUT_FILENO);
}

void expect_usable_baseline(const std::string& baseline, const std::string& capture) {
  if (baseline == "-") throw reports::UsageError("--baseline: standard input is the program's");
  std::error_code absent;
  if (std::filesystem::equivalent(baseline, capture, absent)) {
    throw Error(baseline + " is the baseline, and the recording would replace it");
  }
}

void exit_on_hang_up(int control) {
  try {
    std::thread([control] {
      receive_packet(control);
      _exit(kExitDone);
    }).detach();
  } catch (const std::system_error&) {
    throw Error("it cannot start a thread; see `ulimit -u` and `ulimit -v`");
  }
}

[[noreturn]] void serve(int control, const server::ServerOptions& options,
                        const std::string& capture, bool opens_browser) {
  leave_the_terminal();
  bool is_announced = false;
  try {
    server::Server server(options);
    const auto baseline = open_readers(options.baseline_path);
    send_packet(control, "+" + server.url());
    is_announced = true;
    if (receive_packet(control).empty()) _exit(kExitDone);
    exit_on_hang_up(control);
    server::ReaderPool readers({capture, capture});
    if (opens_browser) open_in_browser(server.url());
    server.serve({readers, baseline.get()});
  } catch (const std::exception& error) {
    if (is_announced) {
      print_note(std::string("the viewer has stopped: ") + error.what());
    } else {
      send_packet(control, std::string("-") + error.what());
    }
  }
  _exit(kExitBadInput);
}

}  // namespace

ViewerProcess::ViewerProcess(const server::ServerOptions& options, const std::string& capture,
                             bool opens_browser) {
  if (options.baseline_path) expect_usable_baseline(*options.baseline_path, capture);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_system_error("cannot start the viewer");
  }
  control_ = FileDescriptor(ends[0]);
  FileDescriptor servers_end(ends[1]);
  // The recorder waits for all its children, so the server is orphaned before the recorder begins
  // to adopt orphans.
  const pid_t parent_of_server = fork();
  if (parent_of_server < 0) throw_system_error("cannot start the viewer");
  if (parent_of_server == 0) {
    control_ = {};
    if (fork() == 0) serve(servers_end.get(), options, capture, opens_browser);
    _exit(kExitDone);
  }
  servers_end = {};
  waitpid(parent_of_server, nullptr, 0);

  const std::string answer = receive_packet(control_.get());
  if (!answer.starts_with('+')) {
    throw Error(answer.empty() ? "cannot start the viewer" : answer.substr(1));
  }
  url_ = answer.substr(1);
}

ViewerProcess::~ViewerProcess() {
  shutdown(control_.get(), SHUT_WR);
  wait_until_gone();
}

void ViewerProcess::start_serving() const {
  send_packet(control_.get(), "!");
}

void ViewerProcess::wait_until_gone() const {
  receive_packet(control_.get());
}

}  // namespace tickline::cli
