// Threads that sleep and compete in known ways.

#include <sched.h>
#include <sys/resource.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>
#include <vector>

#include "runtime/programs/scenario.hpp"

namespace {

using namespace std::chrono_literals;

rusage own_usage() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage;
}

void nap() {
  TL_ZONE("nap");
  // A thread that is preempted on its way to sleep may find its time up.
  const long before = own_usage().ru_nvcsw;
  while (own_usage().ru_nvcsw == before) std::this_thread::sleep_for(2ms);
}

void pin_to(int core) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  require(sched_setaffinity(0, sizeof cores, &cores) == 0, "pinning");
}

void naps() {
  for (int round = 0; round < 10; ++round) nap();
}

void competes() {
  const int core = sched_getcpu();
  pin_to(core);
  TL_PLOT("core", core);
  std::atomic<int> satisfied = 0;
  const auto spin = [&] {
    TL_ZONE("spin");
    const long before = own_usage().ru_nivcsw;
    while (own_usage().ru_nivcsw < before + 5) continue;
    for (++satisfied; satisfied < 2;) continue;
  };
  std::thread other(spin);
  spin();
  other.join();
}

void migrates() {
  cpu_set_t allowed;
  require(sched_getaffinity(0, sizeof allowed, &allowed) == 0, "affinity");
  for (int moves = 0, core = 0; moves < 200; core = (core + 1) % CPU_SETSIZE) {
    if (!CPU_ISSET(core, &allowed)) continue;
    pin_to(core);
    TL_ZONEF("on %d", core);
    ++moves;
  }
}

void many_threads() {
  for (int wave = 0; wave < 20; ++wave) {
    std::vector<std::thread> threads(50);
    for (std::thread& thread : threads) thread = std::thread(nap);
    for (std::thread& thread : threads) thread.join();
  }
}

void one_thread_at_a_time() {
  nap();
  for (int round = 0; round < 5; ++round) {
    std::thread([] {
      std::this_thread::sleep_for(20ms);
      nap();
      std::this_thread::sleep_for(20ms);
    }).join();
  }
}

void execs() {
  nap();
  std::thread([] {
    nap();
    execl("/proc/self/exe", "scheduled", "naps", nullptr);
  }).join();
}

void dies_in_a_zone() {
  TL_ZONE("hang");
  const long before = own_usage().ru_nvcsw;
  while (own_usage().ru_nvcsw == before) std::this_thread::sleep_for(2ms);
  _exit(0);
}

void leaves_a_sleeper() {
  static std::atomic<bool> has_begun = false;
  std::thread([] {
    TL_ZONE("forever");
    has_begun = true;
    while (true) pause();
  }).detach();
  while (!has_begun) std::this_thread::yield();
  naps();
}

void waits_with_a_sleeper() {
  leaves_a_sleeper();
  while (true) pause();
}

// More switches than a ring holds, while nobody reads it.
void overflows() {
  pin_to(sched_getcpu());
  nap();
  kill(getppid(), SIGSTOP);
  while (own_usage().ru_nvcsw < 12'000) std::this_thread::sleep_for(1us);
  {
    TL_ZONE("unseen");
    std::this_thread::sleep_for(2ms);
  }
  kill(getppid(), SIGCONT);
}

}  // namespace

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"naps", naps},
                       {"dies_in_a_zone", dies_in_a_zone},
                       {"competes", competes},
                       {"migrates", migrates},
                       {"many_threads", many_threads},
                       {"one_thread_at_a_time", one_thread_at_a_time},
                       {"execs", execs},
                       {"leaves_a_sleeper", leaves_a_sleeper},
                       {"waits_with_a_sleeper", waits_with_a_sleeper},
                       {"overflows", overflows}});
}
