// Does the steps that its arguments name, each as NAME or NAME=VALUE. Ordinary frames are far
// inside their budget, so that a loaded machine adds no hitch.

#include <sys/wait.h>
#include <tickline/flight.h>
#include <tickline/remote.h>
#include <tickline/transactions.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <tickline/tickline.hpp>

namespace {

TL_GROUP(World, "World");

constexpr std::int64_t kMillisecondNs = 1'000'000;

void rest(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

void frame(const char* slow_zone, int milliseconds) {
  TL_FRAME_BEGIN("game");
  {
    TL_ZONE("update");
    if (slow_zone != nullptr) {
      TL_ZONE(slow_zone);
      rest(milliseconds);
    }
  }
  TL_FRAME_END("game");
}

void play(int frames) {
  for (int count = 0; count < frames; ++count) {
    frame(nullptr, 0);
    rest(10);
  }
}

// With its own times: a late cycle in the warm-up, which is no underrun, and then one that is.
void mix() {
  std::int64_t time_ns = tl_now_ns();
  for (int cycle = 0; cycle < 40; ++cycle) {
    time_ns += (cycle == 1 ? 9 : cycle == 30 ? 5 : 1) * kMillisecondNs;
    TL_CYCLE_AT("mixer", nullptr, kMillisecondNs, time_ns);
  }
  rest(60);
}

void search(int milliseconds) {
  tl_context handed;
  {
    TL_ACTION("search");
    handed = tl_hand_off("rank", TL_CATEGORY_QUEUE);
  }
  std::thread([&] {
    TL_RESUME(&handed);
    {
      TL_STEP_AS("select", TL_CATEGORY_QUERY);
      rest(milliseconds);
    }
    TL_UI_UPDATE("results");
  }).join();
}

// Leaves a thread that waits for a lock, which this one holds from now on.
void block() {
  static const int kWorld = 0;
  tl_lock_acquired(&kWorld, "world");
  TL_SPAN_BEGIN("download", 1);
  std::thread([] {
    TL_THREAD("saver");
    TL_ZONE("autosave");
    tl_lock_wait(&kWorld, "world");
    for (;;) pause();
  }).detach();
}

void flood(int zones) {
  for (int count = 0; count < zones; ++count) {
    TL_ZONEF("item %d", count);
  }
}

void wait_for_file(const std::string& path) {
  TL_ZONE("hang");
  std::puts("waiting");
  std::fflush(stdout);
  while (access(path.c_str(), F_OK) != 0) rest(5);
}

// The child does the other steps.
void fork_and_wait() {
  if (fork() == 0) return;
  wait(nullptr);
  _exit(0);
}

void die(int signal) {
  TL_ZONE("doom");
  tl_flush();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

int main(int argc, char** argv) {
  std::string value;
  const auto number = [&] { return std::stoi(value); };
  const std::map<std::string, std::function<void()>> steps{
      {"budget", [] { TL_FRAME_BUDGET("game", 100 * kMillisecondNs); }},
      {"play", [&] { play(number()); }},
      {"load", [&] { frame("load", number()); }},
      {"collect", [&] { frame("collect", number()); }},
      {"hold", tl_hold_triggers},
      {"release", tl_release_triggers},
      {"ask", [&] { tl_trigger(value.c_str()); }},
      {"spawn", [&] { TL_ACCUMULATOR_SET(World, "monsters", number()); }},
      {"mix", mix},
      {"report", [] { TL_CYCLE_UNDERRUN("mixer", nullptr); }},
      {"search", [&] { search(number()); }},
      {"block", block},
      {"flood", [&] { flood(number()); }},
      {"wait", [&] { wait_for_file(value); }},
      {"fork", fork_and_wait},
      {"die", [&] { die(number()); }}};
  TL_ZONEF("level %d", 7);
  for (int at = 1; at < argc; ++at) {
    const std::string word = argv[at];
    value = word.substr(word.find('=') + 1);
    steps.at(word.substr(0, word.find('=')))();
  }
}
