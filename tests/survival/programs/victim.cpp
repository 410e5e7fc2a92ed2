// victim WORKLOAD TALLY: a program to be killed. All but "brief" run for a little over a second.

#include <tickline/flight.h>

#include <mutex>
#include <string_view>
#include <thread>
#include <tickline/tickline.hpp>
#include <tickline/transactions.hpp>

#include "tally.hpp"

namespace {

std::shared_ptr<Tally> tally;

void count(int zones) {
  for (int done = 0; done < zones; ++done) {
    ++tally->begun;
    { TL_ZONE("counted"); }
    ++tally->ended;
  }
}

void play(int round) {
  static tickline::Mutex world{"world"};
  static char block;
  TL_FRAME("render");
  TL_PLOT("round", round);
  TL_COUNTER_ADD(TL_NO_GROUP, "rounds", 1);
  TL_MESSAGE("round %d of the game", round);
  TL_CYCLE("mixer", 10'000'000);
  for (int body = 0; body < 50; ++body) {
    const std::lock_guard lock(world);
    TL_ZONEF("body %d of round %d", body, round);
    TL_ALLOC("bodies", &block, 64);
    count(4);
    TL_FREE("bodies", &block);
  }
}

void flood() {
  std::thread other([] { count(4000); });
  count(4000);
  other.join();
}

void serve(int round) {
  for (int request = 0; request < 3; ++request) {
    TL_ACTION("request");
    tl_attribute_int("round", round);
    const tl_context job = tl_hand_off("queue", TL_CATEGORY_QUEUE);
    std::thread([&job] {
      TL_RESUME(&job);
      count(20);
      TL_UI_UPDATE("shown");
    }).join();
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 || !(tally = map_tally(argv[2]))) return 2;
  const std::string_view workload = argv[1];
  tally->pid = getpid();
  for (int round = 0; round < (workload == "brief" ? 1 : 120); ++round) {
    TL_ZONEF("%d", round);
    if (workload == "flood") flood();
    if (workload == "server") serve(round);
    if (workload == "game" || workload == "brief") play(round);
    if (round % 40 == 0) tl_trigger("a round number");
    usleep(10'000);
  }
  tally->has_finished = true;
}
