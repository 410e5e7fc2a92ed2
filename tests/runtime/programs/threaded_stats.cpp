// Groups, locks and allocations under threads, forks and pauses.

#include <sys/wait.h>

#include <atomic>
#include <string>
#include <thread>

#include "on_threads.hpp"
#include "scenario.hpp"

TL_GROUP(Physics, "Physics");
TL_GROUP_VERBOSE(Audit, "Audit");
TL_GROUP(Render, "Drawing");
TL_STAT(VideoMemory, Render, "video memory", TL_KIND_MEMORY);
TL_STAT_IN_POOL(Textures, Render, "textures", VideoMemory);

namespace {

using namespace std::chrono_literals;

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

void parent_goes_on() {
  TL_ACCUMULATOR_ADD(Physics, "bodies", 5);
  int changed[2];
  require(pipe(changed) == 0, "there is a pipe");
  char signal = 0;
  if (fork() == 0) {
    require(read(changed[0], &signal, 1) == 1, "the parent goes on");
    tl_thread("child");
    TL_FRAME("child");
    TL_ZONE_IN(Physics, "still on");
    TL_ACCUMULATOR_ADD(Physics, "bodies", 1);
    tl_stat_int("Own", "own", TL_KIND_COUNTER, TL_CHANGE_ADD, 2);
    TL_FRAME("child");
    _exit(0);
  }
  TL_ACCUMULATOR_ADD(Physics, "bodies", 100);
  tl_enable_group("Physics", 0);
  tl_leave_zone(tl_enter_as("Later", "later", 0, 0));
  require(write(changed[1], &signal, 1) == 1, "the child hears of it");
  wait(nullptr);
}

void after_loading() {
  TL_FRAME_BEGIN("loading");
  TL_FRAME_END("loading");
  for (int frame = 0; frame < 3; ++frame) {
    TL_FRAME("render");
    TL_COUNTER_ADD(Physics, "contacts", 2);
  }
}

void following_render() {
  tl_stats_follow("render");
  after_loading();
}

void between_frames() {
  for (int frame = 0; frame < 2; ++frame) {
    TL_FRAME_BEGIN("step");
    TL_COUNTER_ADD(Physics, "contacts", 2);
    TL_FRAME_END("step");
    TL_COUNTER_ADD(Physics, "contacts", 100);
  }
}

void written_three_ways() {
  TL_STAT_ADD(Textures, 1);
  TL_MEMORY_ADD(Render, "textures", 2);
  tl_stat_int("render", "textures", TL_KIND_MEMORY, TL_CHANGE_ADD, 4);
  tl_leave_zone(tl_enter_as("Audit", "off", 0, 0));
}

void overloaded() {
  for (int frame = 0; frame < 300000; ++frame) {
    TL_FRAME("render");
    TL_COUNTER_ADD(Physics, "first", 1);
    TL_COUNTER_ADD(Physics, "second", 1);
    TL_COUNTER_ADD(Physics, "third", 1);
  }
}

void odd_locks() {
  struct Owner {
    char name[8] = "inner";
    tickline::RecursiveMutex mutex{std::as_const(name)};
  } owner;
  owner.name[0] = 'X';
  TL_THREAD("main");
  {
    const std::lock_guard outer(owner.mutex);
    const std::lock_guard inner(owner.mutex);
  }
  tl_pause_recording();
  tl_condition_wait(&owner, "ready");
  tl_resume_recording();
  tl_condition_woken(&owner);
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
  while (tl_read_stats("physics", rows, 4) < 2) {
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
                       {"parent goes on", parent_goes_on},
                       {"after loading", after_loading},
                       {"following render", following_render},
                       {"between frames", between_frames},
                       {"written three ways", written_three_ways},
                       {"overloaded", overloaded},
                       {"odd locks", odd_locks},
                       {"switched from outside", switched_from_outside},
                       {"overlay", overlay},
                       {"contention", contention},
                       {"allocations", allocations}});
}
