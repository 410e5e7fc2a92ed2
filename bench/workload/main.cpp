// The program that the benchmarks measure: workload_<profiler> NAME COUNT [PROGRAM...]

#include <unistd.h>

#include <cstdio>
#include <ctime>
#include <map>
#include <stdexcept>

#include "bench/workload/workloads.hpp"

namespace tickline::bench {

void report(const char* key, double value) {
  std::printf("%s %.17g\n", key, value);
}

namespace {

void run(const std::vector<std::string>& words) {
  const std::map<std::string, void (*)(const WorkloadArguments&)> workloads{
      {"floor", run_floor},
      {"paced", run_paced},
      {"paced-tail", run_paced_tail},
      {"paced-costs", run_paced_costs},
      {"paced-steps", run_paced_steps},
      {"unrecorded", run_unrecorded},
      {"launches", run_launches},
      {"empty", run_empty_zones},
      {"short-life", run_short_life},
      {"hitches", run_hitches},
      {"game", run_game},
      {"paced-cycles", run_paced_cycles}};
  if (words.size() < 2 || !workloads.contains(words[0])) {
    throw std::runtime_error("tickline_bench runs this program");
  }
  workloads.at(words[0])({std::stoll(words[1]), {words.begin() + 2, words.end()}});

  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  report("thread_cpu_ns", static_cast<double>(used.tv_sec * 1'000'000'000 + used.tv_nsec));
}

}  // namespace
}  // namespace tickline::bench

int main(int argc, char** argv) {
  try {
    tickline::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    _exit(2);  // An orderly exit may wait for a recorder that never came.
  }
}
