#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>
#include <thread>

#include "bench/percentile.hpp"
#include "bench/workload/timing.hpp"
#include "bench/workload/workloads.hpp"

namespace tickline::bench {
namespace {

// From before the start to after the exit of a process that has one zone.
double life_ns(const std::string& program) {
  const char* const words[] = {program.c_str(), "short-life", "1", nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  std::this_thread::sleep_for(std::chrono::milliseconds(5));

  const std::int64_t start_ns = now_ns();
  pid_t pid = 0;
  int status = -1;
  if (posix_spawn(&pid, words[0], &actions, nullptr, const_cast<char**>(words), environ) == 0) {
    waitpid(pid, &status, 0);
  }
  const std::int64_t end_ns = now_ns();

  posix_spawn_file_actions_destroy(&actions);
  if (status != 0) throw std::runtime_error(program + " failed");
  return static_cast<double>(end_ns - start_ns);
}

}  // namespace

// Takes turns between an instrumented program and a plain one.
void run_launches(const WorkloadArguments& arguments) {
  std::vector<double> extra_ns(arguments.count);
  for (double& extra : extra_ns) {
    extra = life_ns(arguments.programs.at(0));
    extra -= life_ns(arguments.programs.at(1));
  }
  report("extra_ns", median(extra_ns));
  report("zones", static_cast<double>(arguments.count));
}

}  // namespace tickline::bench
