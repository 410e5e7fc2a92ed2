#include "record/launch/process_tree.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace tickline::record {
namespace {

[[noreturn]] void throw_cannot_run(const std::string& name, int error) {
  throw LaunchError(name + ": cannot be run: " + std::generic_category().message(error));
}

// Returns an errno, or 0.
int check_runnable(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return errno;
  if (S_ISDIR(status.st_mode)) return EISDIR;
  return access(path.c_str(), X_OK) == 0 ? 0 : errno;
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
  std::vector<std::string> environment = settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto replaces_it = [&](std::string_view setting) {
      return std::string_view(*entry).starts_with(setting.substr(0, setting.find('=') + 1));
    };
    if (std::ranges::none_of(settings, replaces_it)) environment.emplace_back(*entry);
  }
  return environment;
}

}  // namespace

void allow_many_descriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (const int error = check_runnable(name); error != 0) throw_cannot_run(name, error);
    return name;
  }
  const char* variable = std::getenv("PATH");
  const std::string folders = variable != nullptr ? variable : "/bin:/usr/bin";
  for (std::size_t start = 0; start <= folders.size();) {
    const std::size_t end = std::min(folders.find(':', start), folders.size());
    std::string path = (end == start ? "." : folders.substr(start, end - start)) + "/" + name;
    if (check_runnable(path) == 0) return path;
    start = end + 1;
  }
  const bool is_here = check_runnable("./" + name) == 0;
  throw LaunchError(name + ": command not found" + (is_here ? " (write ./" + name + ")" : ""));
}

ProcessTree::ProcessTree(const std::vector<std::string>& command,
                         const std::vector<std::string>& settings, const SignalRelay& signals) {
  const std::string program = find_program(command.at(0));
  const std::vector<std::string> environment = environment_with(settings);
  const std::vector<char*> argv = pointers_to(command);
  const std::vector<char*> envp = pointers_to(environment);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_cannot_run(command[0], errno);
  const FileDescriptor read_end(ends[0]);
  FileDescriptor write_end(ends[1]);
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  // The child must not run this process's handlers before it has put them away.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pid_ = fork();
  if (pid_ == 0) {
    signals.restore();
    execvpe(program.c_str(), argv.data(), envp.data());
    const int error = errno;
    [[maybe_unused]] const ssize_t written = write(write_end.get(), &error, sizeof error);
    _exit(127);
  }
  int error = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (pid_ < 0) throw_cannot_run(command[0], error);
  write_end = {};
  if (read(read_end.get(), &error, sizeof error) == sizeof error) {
    waitpid(pid_, nullptr, 0);
    if (error == ENOENT)
      throw LaunchError(command[0] + ": cannot be run: its interpreter is missing");
    throw_cannot_run(command[0], error);
  }
  allow_many_descriptors();
}

void ProcessTree::reap() {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
    if (ended != pid_ || status_) continue;
    fatal_signal_ = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    status_ = fatal_signal_ != 0 ? 128 + fatal_signal_ : WEXITSTATUS(status);
  }
  is_empty_ = ended < 0 && errno == ECHILD;
}

void ProcessTree::forward(const SignalRelay::Signal& signal) const {
  const bool has_it_already = signal.reached_the_group && getpgid(pid_) == getpgrp();
  if (!status_ && !has_it_already) kill(pid_, signal.number);
}

}  // namespace tickline::record
