// Groups, locks and allocations under threads, forks and pauses.

#include <sys/wait.h>

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "scenario.hpp"

TL_GROUP(Physics, "Physics");
TL_GROUP_VERBOSE(Audit, "Audit");

namespace {

using namespace std::chrono_literals;

template <typename Work>
void on_threads(int count, Work work) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) threads.emplace_back(work, index);
  for (std::thread& thread : threads) thread.join();
}

void toggling() {
  std::atomic<int> running = 2;
  on_threads(3, [&](int index) {
    for (int on = 0; index == 0 && running != 0; on ^= 1) tl_enable_group("pHySiCs", on);
    if (index == 0) return;
    for (int round = 0; round < 20000; ++round) {
      TL_ZONE("outer");
      TL_ZONE_IN(Physics, "sometimes");
      TL_ZONE("inner");
    }
    --running;
  });
}

void counting() {
  TL_FRAME("render");
  on_threads(4, [](int) {
    for (int round = 0; round < 10000; ++round) {
      TL_COUNTER_ADD(Physics, "contacts", 1);
      if (round % 100 == 0) TL_FRAME("render");
    }
  });
  TL_FRAME("render");
}

void kept_while_off() {
  TL_FRAME("render");
  TL_ACCUMULATOR_ADD(Audit, "kept", 5);
  TL_FRAME("render");
  require(tl_enable_group("Audit", 1) == 1, "one group is switched");
  TL_ACCUMULATOR_ADD(Audit, "kept", 1);
  TL_FRAME("render");
}

void without_frames() {
  TL_ZONE("all");
  TL_COUNTER_ADD(Physics, "contacts", 2);
  TL_COUNTER_ADD(Physics, "contacts", 3);
  TL_MEMORY_ADD(Audit, "off", 3);
}

void forking() {
  tl_enable_group("Audit", 1);
  if (fork() == 0) {
    { TL_ZONE_IN(Audit, "inherited"); }
    tl_enable_group("all", 0);
    { TL_ZONE_IN(Physics, "off in the child"); }
    _exit(0);
  }
  wait(nullptr);
  TL_ZONE_IN(Physics, "on in the parent");
}

// It ends once it has been switched on and off again from outside.
void switched_from_outside() {
  TL_THREAD("main");
  say("ready");
  while (!TL_GROUP_IS_ON(Audit)) std::this_thread::sleep_for(1ms);
  { TL_ZONE_IN(Audit, "audit"); }
  say("on");
  while (TL_GROUP_IS_ON(Audit)) std::this_thread::sleep_for(1ms);
  TL_ZONE_IN(Audit, "too late");
}

void overlay() {
  tl_stat_row rows[4];
  while (tl_read_stats("Physics", rows, 4) < 2) {
    TL_FRAME("render");
    TL_ZONE_IN(Physics, "solve");
    TL_ZONE("elsewhere");
    TL_COUNTER_ADD(Physics, "contacts", 7);
    std::this_thread::sleep_for(2ms);
  }
  std::printf("%s %u %g; %s %u %g\n", rows[0].name, rows[0].kind, rows[0].calls, rows[1].name,
              rows[1].kind, rows[1].mean);
}

tickline::Mutex early{"early"};

void contention() {
  tickline::TimedMutex timed{std::string("ti") + "med"};
  tickline::SharedMutex shared{"shared"};
  tickline::ConditionVariable changed{"changed"};
  bool is_done = false;
  std::unique_lock lock(early);
  const std::lock_guard timed_lock(timed);
  const std::shared_lock shared_lock(shared);
  require(!changed.wait_for(lock, 1ms, [] { return false; }), "nobody notifies yet");
  std::thread other([&] {
    TL_THREAD("other");
    require(!timed.try_lock_for(1ms), "the timed lock is taken");
    { const std::shared_lock also(shared); }
    const std::lock_guard guard(early);
    is_done = true;
    changed.notify_one();
  });
  changed.wait(lock, [&] { return is_done; });
  other.join();
  _exit(0);
}

// One address is handed round, so any mistake in order shows as a warning.
void allocations() {
  std::mutex mutex;
  bool is_allocated = false;
  on_threads(4, [&](int) {
    for (int round = 0; round < 30000; ++round) {
      const std::lock_guard lock(mutex);
      if (is_allocated) TL_FREE("pool", &mutex);
      if (!is_allocated) TL_ALLOC("pool", &mutex, 8);
      is_allocated = !is_allocated;
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"toggling", toggling},
                       {"counting", counting},
                       {"kept while off", kept_while_off},
                       {"without frames", without_frames},
                       {"forking", forking},
                       {"switched from outside", switched_from_outside},
                       {"overlay", overlay},
                       {"contention", contention},
                       {"allocations", allocations}});
}
