#include "support/child_process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "model/error.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

void redirect(int fd, const std::string& path, int flags) {
  const int opened = open(path.c_str(), flags);
  if (opened < 0 || dup2(opened, fd) < 0) _exit(126);
  close(opened);
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command, const RunOptions& options) {
  const std::string in = streams_.write("in", options.input);
  const std::string out = streams_.write("out", "");
  const std::string err = streams_.write("err", "");
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);

  pid_ = fork();
  if (pid_ < 0) throw_system_error("fork");
  setpgid(pid_, pid_);  // On both sides, so that the group exists whichever runs first.
  if (pid_ > 0) return;

  redirect(STDIN_FILENO, in, O_RDONLY);
  redirect(STDOUT_FILENO, out, O_WRONLY | O_APPEND);
  redirect(STDERR_FILENO, err, O_WRONLY | O_APPEND);
  // A test runner in the background of a shell inherits these as ignored.
  for (const int number : {SIGINT, SIGQUIT, SIGHUP, SIGPIPE}) std::signal(number, SIG_DFL);
  for (const std::string& setting : options.environment) putenv(const_cast<char*>(setting.c_str()));
  if (!options.folder.empty() && chdir(options.folder.c_str()) != 0) _exit(126);
  if (options.before_exec) options.before_exec();
  execvp(command.at(0).c_str(), argv.data());
  std::perror(argv[0]);
  _exit(127);
}

ChildProcess::~ChildProcess() {
  // The leader is reaped only here, so its id cannot have gone to another group.
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::string ChildProcess::wait_for_output(std::string_view text) const {
  std::string out;
  const bool seen = eventually([&] {
    out = read_file(streams_.file("out"));
    return out.find(text) != std::string::npos;
  });
  if (seen) return out;
  throw Error("never printed \"" + std::string(text) + "\": " + read_file(streams_.file("err")));
}

RunResult ChildProcess::wait() {
  siginfo_t info{};
  if (waitid(P_PID, pid_, &info, WEXITED | WNOWAIT) != 0) throw_system_error("waitid");
  return {info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status,
          read_file(streams_.file("out")), read_file(streams_.file("err"))};
}

RunResult run(const std::vector<std::string>& command, const RunOptions& options) {
  return ChildProcess(command, options).wait();
}

RunResult run_tickline(std::vector<std::string> arguments, const RunOptions& options) {
  arguments.insert(arguments.begin(), binary_path("bin/tickline"));
  return run(arguments, options);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    usleep(5000);
  }
  return true;
}

}  // namespace tickline::test
