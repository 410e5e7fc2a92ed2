#include "bench/harness/process.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <thread>

#include "model/error.hpp"

namespace tickline::bench {
namespace {

[[noreturn]] void execute(const Command& command, const std::vector<std::string>& environment) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  for (const std::string& setting : environment) putenv(const_cast<char*>(setting.c_str()));
  execv(words[0], words.data());
  throw_system_error(command[0]);
}

std::string read_all(const FileDescriptor& file) {
  std::ostringstream text;
  text << std::ifstream(fmt::format("/proc/self/fd/{}", file.get())).rdbuf();
  return text.str();
}

// Leaves the process a zombie, whose own CPU clock can still be read.
bool has_exited(pid_t pid, int flags) {
  siginfo_t info{};
  if (waitid(P_PID, pid, &info, WEXITED | WNOWAIT | flags) != 0) throw_system_error("waitid");
  return info.si_pid != 0;
}

// 0 once the process has exited.
double read_peak_bytes(pid_t pid) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmHWM:")) return std::stod(line.substr(line.find(':') + 1)) * 1024;
  }
  return 0;
}

double watch_peak_bytes(pid_t pid) {
  double peak_bytes = 0;
  while (!has_exited(pid, WNOHANG)) {
    if (const double bytes = read_peak_bytes(pid); bytes > 0) peak_bytes = bytes;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return peak_bytes;
}

double own_cpu_ns(pid_t pid) {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) {
    throw Error("cannot read the CPU time of a child process");
  }
  return static_cast<double>(used.tv_sec * 1'000'000'000 + used.tv_nsec);
}

double to_ns(timeval time) {
  return static_cast<double>(time.tv_sec * 1'000'000'000 + time.tv_usec * 1000);
}

}  // namespace

Process::Process(const Command& command, const std::vector<std::string>& environment)
    : Process(fmt::format("{}", fmt::join(command, " ")), [&] { execute(command, environment); }) {}

Process::Process(std::string name, const std::function<void()>& work)
    : name_(std::move(name)),
      out_(memfd_create("stdout", MFD_CLOEXEC)),
      err_(memfd_create("stderr", MFD_CLOEXEC)) {
  if (!out_ || !err_) throw_system_error("memfd_create");
  std::fflush(nullptr);
  // A child's peak memory starts at what it is forked with, such as the heap of an earlier measure.
  malloc_trim(0);
  start_ = std::chrono::steady_clock::now();
  pid_ = fork();
  if (pid_ < 0) throw_system_error("fork");
  if (pid_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(out_.get(), STDOUT_FILENO);
  dup2(err_.get(), STDERR_FILENO);
  try {
    work();
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    _exit(2);
  }
  std::fflush(stdout);
  _exit(0);
}

Process::~Process() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

Usage Process::wait(PeakOf peak_of) {
  Usage usage;
  if (peak_of == PeakOf::kProcess) usage.peak_bytes = watch_peak_bytes(pid_);
  has_exited(pid_, 0);
  usage.wall_ns =
      std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start_).count();
  usage.own_cpu_ns = own_cpu_ns(pid_);

  int status = -1;
  rusage family{};
  wait4(std::exchange(pid_, 0), &status, 0, &family);
  if (status != 0) throw Error(fmt::format("{} failed:\n{}", name_, read_all(err_)));
  usage.all_cpu_ns = to_ns(family.ru_utime) + to_ns(family.ru_stime);
  if (peak_of == PeakOf::kFamily) usage.peak_bytes = static_cast<double>(family.ru_maxrss) * 1024;
  usage.out = read_all(out_);
  return usage;
}

std::string Process::first_line() {
  return rest_of_line(out_, "");
}

std::string Process::logged_after(std::string_view text) {
  return rest_of_line(err_, text);
}

std::string Process::rest_of_line(const FileDescriptor& stream, std::string_view text) {
  const auto begun = std::chrono::steady_clock::now();
  for (bool has_ended = false; !has_ended;) {
    has_ended = has_exited(pid_, WNOHANG);
    const std::string all = read_all(stream);
    const std::size_t start = all.find(text);
    if (const std::size_t end = all.find('\n', start); end != std::string::npos) {
      return all.substr(start + text.size(), end - start - text.size());
    }
    // Polling must not take a core from a process that needs long.
    const bool is_slow = std::chrono::steady_clock::now() - begun > std::chrono::seconds(1);
    std::this_thread::sleep_for(std::chrono::microseconds(is_slow ? 10'000 : 200));
  }
  throw Error(fmt::format("{} printed no line:\n{}", name_, read_all(err_)));
}

double Process::peak_bytes_so_far() const {
  return read_peak_bytes(pid_);
}

Usage Process::stop() {
  kill(pid_, SIGTERM);
  return wait();
}

}  // namespace tickline::bench
