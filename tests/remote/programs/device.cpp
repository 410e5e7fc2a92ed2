// A program on "another machine". Each argument is a step, `name` or `name=value`. With CLOCK_HOURS
// and CLOCK_PPM its clock is that far off and adrift, and its wall clock is wrong too.

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <tickline/http.h>
#include <tickline/remote.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <tickline/tickline.hpp>
#include <tickline/transactions.hpp>
#include <vector>

TL_GROUP(Physics, "Physics");
TL_GROUP_VERBOSE(Audit, "Audit");

namespace {

constexpr std::int64_t kHourNs = 3'600'000'000'000;

std::atomic<int> suspends{0};
long next_number = 0;

std::int64_t setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtoll(text, nullptr, 10) : 0;
}

std::int64_t true_ns() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

void say(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

void flush() {
  while (tl_flush() == 0) usleep(10'000);
}

bool exists(const std::string& path) {
  return access(path.c_str(), F_OK) == 0;
}

// Each is four events, and has its number as its label.
void work(long count) {
  for (long index = 0; index < count; ++index) {
    TL_ZONEF("%ld", next_number++);
    TL_ZONE("inner");
  }
}

void work_in_fibers() {
  tl_fiber own{};
  tl_fiber fiber;
  tl_fiber_init(&fiber, "fiber");
  tl_fiber_switch(&own, &fiber);
  tl_enter("in fiber");
  tl_spool_finish_file();
  work(1);
  tl_fiber_switch(&fiber, &own);
  const std::int64_t now_ns = tl_now_ns();
  tl_zone_at("between", now_ns, now_ns);
  tl_fiber_switch(&own, &fiber);
  tl_leave();
  tl_fiber_switch(&fiber, &own);
  tl_fiber_destroy(&fiber);
}

void work_in_threads(long count) {
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int index = 0; index < 4; ++index) {
    threads.emplace_back([=] {
      TL_THREAD("worker");
      for (long done = 0; done < count; ++done) {
        TL_ZONE("threaded");
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

void use_everything() {
  TL_ZONE("(path)outer");
  for (int frame = 0; frame < 4; ++frame) {
    TL_FRAME("frames");
    TL_PLOT("plot", frame * 1.5);
    TL_COUNTER_ADD(Physics, "contacts", frame + 1);
    TL_MESSAGE("%s %d", std::string(1000, 'x').c_str(), frame);
    TL_ACTION("tap");
    TL_UI_UPDATE("shown");
  }
}

// Tells the true time between two events, whose own times the capture has.
void tell_truth() {
  const std::int64_t before_ns = true_ns();
  TL_MARKER("moment");
  const std::int64_t after_ns = true_ns();
  TL_MESSAGE("%lld %lld", static_cast<long long>(before_ns), static_cast<long long>(after_ns));
}

void work_in_child(long count) {
  const pid_t child = fork();
  if (child == 0) {
    work(count);
    flush();
    std::exit(0);
  }
  waitpid(child, nullptr, 0);
}

// As a daemon does. The runtime must not write to what it opens next.
void reopen_descriptors(const std::string& path) {
  for (int fd = 3; fd < 64; ++fd) close(fd);
  for (int count = 0; count < 8; ++count) open(path.c_str(), O_RDWR | O_CREAT, 0600);
}

void move_to(const char* path, void* folder) {
  const std::string name = std::string(path).substr(std::string(path).rfind('/'));
  if (std::rename(path, (static_cast<const char*>(folder) + name).c_str()) == 0) say("uploaded");
}

struct LastWords {
  bool is_wanted = false;
  ~LastWords() {
    if (is_wanted) TL_MESSAGE("last words");
  }
} last_words;

void step(const std::string& name, char* value) {
  const long count = std::strtol(value, nullptr, 10);
  if (name == "work") work(count);
  if (name == "threads") work_in_threads(count);
  if (name == "fibers") work_in_fibers();
  if (name == "everything") use_everything();
  if (name == "enter") tl_enter(value);
  if (name == "leave") tl_leave();
  if (name == "truth") tell_truth();
  if (name == "say") say(value);
  if (name == "sleep") usleep(count * 1000);
  if (name == "flush") flush();
  if (name == "try-flush") say(tl_flush() != 0 ? "flushed" : "not flushed");
  if (name == "finish-file") tl_spool_finish_file();
  if (name == "upload") tl_spool_on_file(move_to, value);
  if (name == "radio") tl_radio(count != 0 ? TL_RADIO_ACTIVE : TL_RADIO_IDLE);
  if (name == "suspend") ++suspends;
  if (name == "fork") work_in_child(count);
  if (name == "reopen") reopen_descriptors(value);
  if (name == "last-words") last_words.is_wanted = true;
  if (name == "kill") std::raise(SIGKILL);
  if (name == "end-thread") pthread_exit(nullptr);
  while (name == "await" && !exists(value)) usleep(2000);
  for (; name == "truth-until" && !exists(value); usleep(50'000)) tell_truth();
  for (; name == "work-until" && !exists(value); usleep(2000)) work(10);
  for (; name == "await-audit" && !TL_GROUP_IS_ON(Audit); usleep(2000)) {
  }
  if (name == "groups") {
    TL_ZONE_IN(Physics, "physics");
    TL_ZONE_IN(Audit, "audit");
  }
  if (name == "count") say("count " + std::to_string(next_number));
}

}  // namespace

// The runtime is linked into this program, so it calls this one.
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (clock == CLOCK_REALTIME && setting("CLOCK_HOURS") != 0) time->tv_sec += 1234;
  return result;
}

std::int64_t tl_own_clock_ns() {
  const std::int64_t now_ns = true_ns();
  return now_ns + (setting("CLOCK_HOURS") - suspends) * kHourNs +
         now_ns / 1000 * setting("CLOCK_PPM") / 1000;
}

std::uint64_t tl_own_clock_identity() {
  return static_cast<std::uint64_t>(getpid()) << 8 | suspends;
}

int main(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) {
    const std::string word = argv[index];
    if (word == "exec") {
      argv[index] = argv[0];
      return execv(argv[0], argv + index);
    }
    const std::size_t equals = word.find('=');
    step(word.substr(0, equals), argv[index] + (equals == word.npos ? word.size() : equals + 1));
  }
}
