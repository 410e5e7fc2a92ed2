// Known functions that use the processor and fault pages, behind known callers.

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>
#include <ctime>
#include <string>
#include <thread>

#include "runtime/programs/scenario.hpp"

// After a call, this keeps it from becoming a jump.
#define STAY() asm volatile("" ::: "memory")
#define OWN_FRAME __attribute__((noinline))

namespace planted {

std::string folder;

long cpu_ms() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
}

OWN_FRAME void hot() {
  for (const long end_ms = cpu_ms() + 100; cpu_ms() < end_ms;) {
    for (volatile int step = 0; step < 1'000'000;) step = step + 1;
  }
}

OWN_FRAME void caller() {
  hot();
  STAY();
}

OWN_FRAME void large_frame() {
  char space[64 << 10];
  // Clang keeps only the bytes that are used, unless it loses sight of the address.
  asm volatile("" : : "r"(space) : "memory");
  caller();
  STAY();
}

OWN_FRAME void above_large_frame() {
  large_frame();
  STAY();
}

OWN_FRAME void sorts() {
  int pair[] = {2, 1};
  qsort(pair, 2, sizeof(int), [](const void*, const void*) {
    caller();
    return 0;
  });
  STAY();
}

OWN_FRAME void raises() {
  std::signal(SIGUSR1, [](int) { caller(); });
  std::raise(SIGUSR1);
  STAY();
}

OWN_FRAME void reads_the_clock() {
  for (const long end_ms = cpu_ms() + 100; cpu_ms() < end_ms;) {
    timespec time{};
    for (int step = 0; step < 10'000; ++step) clock_gettime(CLOCK_MONOTONIC, &time);
  }
}

OWN_FRAME void touches_pages() {
  constexpr long kPages = 12'800;
  const long page_bytes = getpagesize();
  void* memory = mmap(nullptr, kPages * page_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(memory != MAP_FAILED, "mmap");
  madvise(memory, kPages * page_bytes, MADV_NOHUGEPAGE);
  for (long page = 0; page < kPages; ++page)
    static_cast<volatile char*>(memory)[page * page_bytes] = 1;
}

void threads_and_a_child() {
  std::thread([] {
    pthread_setname_np(pthread_self(), "helper");
    caller();
  }).join();
  if (fork() == 0) {
    caller();
    _exit(0);
  }
  wait(nullptr);
  caller();
}

OWN_FRAME void plugins() {
  for (const std::string name : {"first", "second"}) {
    void* plugin =
        dlopen(std::string(folder).append("lib").append(name).append("_hot.so").c_str(), RTLD_NOW);
    require(plugin != nullptr, "dlopen");
    const auto loop = reinterpret_cast<void (*)()>(dlsym(plugin, (name + "_loop").c_str()));
    for (const long end_ms = cpu_ms() + 100; cpu_ms() < end_ms;) loop();
    dlclose(plugin);
  }
}

void late_zone() {
  std::thread([] {
    caller();
    // The recorder has the samples before it hears of the thread.
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    TL_THREAD("late");
    TL_ZONE("work");
    caller();
  }).join();
}

inline __attribute__((always_inline)) void inlined() {
  tl_attach_stack();
  TL_PLOT("line", __LINE__ - 1);
}

OWN_FRAME void zone_with_stack() {
  TL_ZONE("with stack");
  inlined();
}

// More samples than a ring holds, while nobody reads it.
void overflows() {
  kill(getppid(), SIGSTOP);
  for (int round = 0; round < 3; ++round) caller();
  kill(getppid(), SIGCONT);
}

}  // namespace planted

int main(int argc, char** argv) {
  using namespace planted;
  folder.assign(argv[0], std::string(argv[0]).rfind('/') + 1);
  return run_scenario(argc, argv,
                      {{"hot", caller},
                       {"large_frame", above_large_frame},
                       {"sorts", sorts},
                       {"raises", raises},
                       {"reads_the_clock", reads_the_clock},
                       {"touches_pages", touches_pages},
                       {"threads_and_a_child", threads_and_a_child},
                       {"plugins", plugins},
                       {"late_zone", late_zone},
                       {"zone_with_stack", zone_with_stack},
                       {"overflows", overflows}});
}
