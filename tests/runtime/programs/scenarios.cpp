// Programs that behave, for the tests to record.

#include <pthread.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csetjmp>
#include <cwchar>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>

#include "on_threads.hpp"
#include "scenario.hpp"

namespace {

bool is_scenario(const char* name) {
  const char* chosen = std::getenv("STATIC_SCENARIO");
  return chosen != nullptr && std::strcmp(chosen, name) == 0;
}

struct Static {
  Static() {
    if (is_scenario("statics")) TL_MARKER("constructed");
  }
  ~Static() {
    if (is_scenario("statics")) TL_MARKER("destroyed");
  }
};
const Static kStatic __attribute__((init_priority(101)));

// Each message holds what the program's own clock read inside the zone.
void clock_readings() {
  for (const int sleep_us : {0, 3000, 2200000, 0}) {  // The long one overflows 32 bits of ticks.
    const auto before_ns = static_cast<long long>(tl_now_ns());
    TL_ZONEF("%lld", before_ns);
    usleep(sleep_us);
    TL_PLOT("inside", tl_now_ns());
  }
}

void run_time_names() {
  std::array<char, 8> buffer{};
  for (const char* name : {"a", "b"}) {
    std::snprintf(buffer.data(), buffer.size(), "%s", name);
    TL_ZONE(buffer.data());
  }
  for (const bool first : {true, false}) {
    TL_ZONE(first ? "c" : "d");
  }
  TL_ZONE(std::string("e"));
  TL_ZONE(std::string_view("fgh").substr(0, 1));
  TL_ZONE(static_cast<const char*>(nullptr));
  TL_ZONE("(idle)");
}

void many_sites() {
  on_threads(4, [](int) {
    for (int index = 0; index < 100000; ++index) {
      TL_ZONE(std::to_string(index));
    }
  });
}

void many_threads() {
  static pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, nullptr, 1000);
  on_threads(1000, [](int index) {
    TL_THREAD("worker " + std::to_string(index));
    TL_ZONE("alive");
    pthread_barrier_wait(&barrier);
    empty_zones(100);
  });
}

void short_threads() {
  static pthread_key_t key;
  pthread_key_create(&key, [](void*) { TL_ZONE("key destructor"); });
  for (int round = 0; round < 500; ++round) {
    on_threads(1, [](int) {
      TL_ZONE("short");
      pthread_setspecific(key, &key);
    });
  }
}

void exceptions() {
  TL_ZONE("outer");
  try {
    TL_ZONE("thrower");
    throw std::runtime_error("thrown");
  } catch (const std::runtime_error&) {
    TL_ZONE("handler");
  }
}

std::jmp_buf jump_target;

[[noreturn]] void jump_out() {
  TL_ENTER("jumped over");
  std::longjmp(jump_target, 1);
}

void long_jumps() {
  {
    TL_ZONE("closes by itself");
    if (setjmp(jump_target) == 0) jump_out();
  }
  TL_ZONE("unwinds");
  const uint32_t depth = tl_zone_depth();
  if (setjmp(jump_target) == 0) jump_out();
  tl_unwind_zones(depth);
  TL_ZONE("after");
}

void pauses() {
  TL_ZONE("whole");
  TL_FRAME("set");
  TL_FRAME("set");
  TL_ENTER("ends unseen");
  tl_pause_recording();
  require(tl_is_recording() == 0, "paused");
  TL_LEAVE();
  TL_FRAME("set");
  TL_ENTER("begins unseen");
  empty_zones(10);
  tl_resume_recording();
  empty_zones(1);
  TL_LEAVE();
  TL_FRAME("set");
  TL_FRAME("set");
}

void frames_across_threads() {
  on_threads(4, [](int) {
    for (int index = 0; index < 5000; ++index) TL_FRAME("shared");
  });
}

void formats() {
  const std::array<char, 3> unterminated{'a', 'b', 'c'};
  const char* volatile missing = nullptr;
  TL_MESSAGE("%.*s|%.2s|%s|%ls", 3, unterminated.data(), unterminated.data(), missing, L"\u00e9");
  TL_MESSAGE("%hhd %lu %lld %zu %5.1f %Lg %c %p", static_cast<signed char>(-3), ~0UL, -5LL,
             sizeof(int), 2.25, 0.5L, 'x', reinterpret_cast<void*>(0x10));
  errno = ENOENT;
  TL_MESSAGE("%m");
  require(errno == ENOENT, "errno is kept");
  int untouched = 7;
  TL_MESSAGE("a%n%d", &untouched, 1);
  require(untouched == 7, "%n writes nothing");
  TL_MESSAGE("%s", "(not)a path");
  TL_MESSAGE("%2$d %1$d", 1, 2);
  TL_MESSAGE("%s", std::string(100000, 'x').c_str());
}

void misuse() {
  TL_LEAVE();
  TL_FRAME_END("never begun");
  TL_ZONE_AT("backwards", 20, 10);
  TL_MARKER_AT("far away", INT64_MAX);
  TL_ZONE_AT("one", 100, 300);
  TL_ZONE_AT("overlaps", 200, 400);
  TL_ZONE_AT("follows", 300, 350);
}

void forks() {
  TL_THREAD("forker");
  TL_ZONE("around fork");
  empty_zones(1);
  if (fork() == 0) _exit(0);
  if (fork() == 0) {
    empty_zones(2);
    TL_ENTER("before exec");
    execl("/proc/self/exe", "scenarios", "exceptions", nullptr);
  }
  while (wait(nullptr) > 0) {
  }
  empty_zones(1);
}

void outlives_launcher() {
  TL_ZONE("outlives");
  usleep(1500000);
}

}  // namespace

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"nothing", [] {}},
                       {"clock_readings", clock_readings},
                       {"run_time_names", run_time_names},
                       {"many_sites", many_sites},
                       {"many_threads", many_threads},
                       {"short_threads", short_threads},
                       {"exceptions", exceptions},
                       {"long_jumps", long_jumps},
                       {"pauses", pauses},
                       {"frames_across_threads", frames_across_threads},
                       {"formats", formats},
                       {"misuse", misuse},
                       {"forks", forks},
                       {"outlives_launcher", outlives_launcher},
                       {"flood", [] { on_threads(3, [](int) { empty_zones(100000); }); }}});
}
