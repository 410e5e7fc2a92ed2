// Programs that misbehave, or that check the runtime from inside. Their parent is the recorder.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "scenario.hpp"
#include "wire/segment.h"

namespace {

std::atomic<long> allocations;
std::atomic<long> locks;

}  // namespace

extern "C" void* __libc_malloc(size_t bytes);
extern "C" void* __libc_calloc(size_t count, size_t bytes);

extern "C" void* malloc(size_t bytes) noexcept {
  ++allocations;
  return __libc_malloc(bytes);
}

extern "C" void* calloc(size_t count, size_t bytes) noexcept {
  ++allocations;
  return __libc_calloc(count, bytes);
}

// Nothing else in this program takes a mutex.
extern "C" int pthread_mutex_lock(pthread_mutex_t* /*mutex*/) noexcept {
  ++locks;
  return 0;
}

namespace {

long page_faults() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

// Any other system call kills the process. Without a vDSO for it, the clock is one too.
void allow_only_rusage_clock_write_and_exit() {
  std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const unsigned call : {SYS_getrusage, SYS_clock_gettime, SYS_write, SYS_exit_group}) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS));
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
              prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0,
          "seccomp");
}

// Even the first event of a thread is inside. The second round fills several chunks, but stays
// within the memory that the runtime touches at its start.
void real_time() {
  std::thread([] {
    allow_only_rusage_clock_write_and_exit();
    const long allocations_before = allocations;
    const long locks_before = locks;
    long faults_before = 0;
    for (const int zones : {1000, 30000}) {
      faults_before = page_faults();
      empty_zones(zones);
      TL_ZONEF("label %d %s", zones, "text");
      TL_PLOT("plot", zones);
      TL_FRAME("frames");
      TL_MESSAGE("message %f", 0.5);
    }
    require(page_faults() == faults_before, "no page fault");
    require(allocations == allocations_before, "no allocation");
    require(locks == locks_before, "no lock");
    _exit(0);
  }).join();
}

// Returns the start of the shared memory, and how many KiB of it are in the page table.
std::pair<char*, long> find_segment() {
  FILE* maps = std::fopen("/proc/self/smaps", "r");
  std::array<char, 512> line{};
  char* start = nullptr;
  long resident_kib = 0;
  while (resident_kib == 0 && std::fgets(line.data(), line.size(), maps) != nullptr) {
    if (std::strstr(line.data(), "memfd:tickline") != nullptr) {
      start = reinterpret_cast<char*>(std::strtoull(line.data(), nullptr, 16));
    }
    if (start != nullptr) std::sscanf(line.data(), "Rss: %ld", &resident_kib);
  }
  std::fclose(maps);
  return {start, resident_kib};
}

// While it lives, the recorder is stopped.
struct StoppedRecorder {
  StoppedRecorder() {
    kill(getppid(), SIGSTOP);
    const std::string path = "/proc/" + std::to_string(getppid()) + "/stat";
    for (char state = 0; state != 'T'; usleep(1000)) {
      FILE* file = std::fopen(path.c_str(), "r");
      require(std::fscanf(file, "%*d (%*[^)]) %c", &state) == 1, "the recorder's state");
      std::fclose(file);
    }
  }
  ~StoppedRecorder() { kill(getppid(), SIGCONT); }
};

void prefaulted_burst() {
  empty_zones(1000);
  for (int tries = 0; find_segment().second < 7 * 1024; ++tries) {
    require(tries < 30000, "the recorder fills the page table");
    usleep(1000);
  }
  const StoppedRecorder stopped;
  const long faults_before = page_faults();
  empty_zones(300000);
  require(page_faults() == faults_before, "no page fault");
}

void dies(int signal) {
  TL_ZONE("open");
  empty_zones(1001);
  TL_MESSAGE("last words");
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  raise(signal);
}

// 8 events. A zone's name is its depth, and its label the round.
void tree(int round) {
  TL_ZONEF("0 %d", round);
  TL_ZONEF("1 %d", round);
  for (int leaf = 0; leaf < 2; ++leaf) {
    TL_ZONEF("2 %d", round);
  }
}

// 200,000 rounds. The recorder goes on in the middle of a zone, and is stopped at the end.
void overflows() {
  int round = 0;
  {
    const StoppedRecorder stopped;
    while (round < 100000) tree(round++);
    TL_ENTERF("0 %d", round);
  }
  usleep(300000);
  {
    TL_ZONEF("1 %d", round);
    for (int leaf = 0; leaf < 2; ++leaf) {
      TL_ZONEF("2 %d", round);
    }
  }
  TL_LEAVE();
  ++round;
  const StoppedRecorder stopped;
  while (round < 200000) tree(round++);
}

void pins_every_chunk() {
  static pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, nullptr, 100);
  std::array<std::thread, 100> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([] {
      TL_MARKER("here");
      pthread_barrier_wait(&barrier);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

std::atomic<int> signals_handled;
sigjmp_buf jump_target;

void start_timer(void (*handler)(int), bool on_alternate_stack) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = on_alternate_stack ? SA_ONSTACK : 0;
  sigaction(SIGALRM, &action, nullptr);
  const itimerval timer{{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

// Its plot is the number of events that came before.
void signal_handlers() {
  // Above the code that it interrupts, where stack pointers alone would mislead.
  std::array<char, 1 << 16> stack;
  const stack_t alternate{stack.data(), 0, stack.size()};
  sigaltstack(&alternate, nullptr);
  long zones = 0;
  for (const bool on_alternate_stack : {false, true}) {
    start_timer(
        [](int) {
          TL_ZONE("handler");
          ++signals_handled;
        },
        on_alternate_stack);
    for (const int goal = signals_handled + 40; signals_handled < goal; zones += 10)
      empty_zones(10);
  }
  signal(SIGALRM, SIG_IGN);
  TL_PLOT("events", 2 * (zones + signals_handled));
}

void jumps_from_handler() {
  if (sigsetjmp(jump_target, 1) == 0) start_timer([](int) { siglongjmp(jump_target, 1); }, false);
  if (++signals_handled < 50) {
    tl_unwind_zones(0);
    empty_zones(1L << 40);
  }
  signal(SIGALRM, SIG_IGN);
  tl_unwind_zones(0);
  TL_ZONE("recovered");
}

void raw_fork() {
  empty_zones(1);
  if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
    empty_zones(1000);
    _exit(0);
  }
  wait(nullptr);
  empty_zones(1);
}

// Overwrites its chunks, and with some seeds the header and the definitions too.
void scribbles() {
  const unsigned seed = std::atoi(std::getenv("SEED"));
  std::mt19937_64 random(seed);
  char* const segment = find_segment().first;
  for (int round = 0; round < 40; ++round) {
    for (int index = 0; index < 20; ++index) tree(index);
    empty_zones(300);
    const tl_impl_cursor* cursor = tl_impl_load_cursor();
    cursor->words[random() % cursor->used_words] ^= random() >> random() % 64;
    cursor->words[cursor->used_words - 1] = 0;
    if (round % 8 == 0) usleep(2000);
  }
  auto* const words = reinterpret_cast<uint64_t*>(segment);
  const size_t word_count = seed % 2 == 0 ? 0 : 32 << 10;
  for (size_t at = 0; at < word_count; at += 1 + random() % seed) words[at] = random();
}

void waits(bool ignores_termination) {
  if (ignores_termination)
    signal(SIGTERM, [](int) { require(write(1, "asked\n", 6) == 6, "write"); });
  TL_ZONE("open");
  empty_zones(1001);
  say("ready");
  for (;;) pause();
}

void outlives_recorder() {
  empty_zones(1001);
  const pid_t recorder = getppid();
  say("ready");
  while (getppid() == recorder) usleep(1000);
  empty_zones(2000000);
  say(tl_is_recording() != 0 ? "survived, still on" : "survived, switched off");
}

void runs_until_switched_off() {
  std::mt19937_64 random;
  for (int round = 0; tl_is_recording() != 0; ++round) {
    require(round < 50000, "the recorder leaves");
    for (int index = 0; index < 20; ++index) {
      TL_ZONEF("%llx", static_cast<unsigned long long>(random()));
    }
    usleep(1000);
  }
  say("ran on");
}

void counts_interrupts() {
  signal(SIGINT, [](int) { ++signals_handled; });
  say("ready");
  while (signals_handled == 0) usleep(1000);
  usleep(300000);
  _exit(signals_handled);
}

}  // namespace

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"real_time", real_time},
                       {"prefaulted_burst", prefaulted_burst},
                       {"crashes", [] { dies(SIGSEGV); }},
                       {"is_killed", [] { dies(SIGKILL); }},
                       {"overflows", overflows},
                       {"pins_every_chunk", pins_every_chunk},
                       {"signal_handlers", signal_handlers},
                       {"jumps_from_handler", jumps_from_handler},
                       {"raw_fork", raw_fork},
                       {"scribbles", scribbles},
                       {"waits", [] { waits(false); }},
                       {"ignores_termination", [] { waits(true); }},
                       {"outlives_recorder", outlives_recorder},
                       {"runs_until_switched_off", runs_until_switched_off},
                       {"counts_interrupts", counts_interrupts}});
}
