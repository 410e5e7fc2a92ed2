// The twin of the benchmark's recorded hitches, on a clock that no other process disturbs.

#include "support/property.hpp"
#include "why/scene.hpp"

namespace tickline::test {
namespace {

// Each is the kind and the name of the cause that should come first.
const Words kPlants{"zone solve",     "zone think",     "zone compile", "lock world",
                    "lock when done", "preempted draw", "sleep stream", "pause gc",
                    "gpu shadows",    "unknown "};

class Accuracy : public Scene {
 protected:
  // About 4.5 ms. The largest zone varies by 1.6 ms, and any work may be preempted for a while.
  void play_noisy_frame(const std::string& plant) {
    const Nanos planted_us = dice.between(1800, 3000);
    const auto extra_us = [&](const char* cause) { return plant == cause ? planted_us : 0; };
    main.zone({"frame"}, [&] {
      if (plant == "lock world") {
        helper.sleep_until(main.now_us);
        helper.hold("world", [&] { helper.zone("save", planted_us); });
        main.wait("world", planted_us);
      }
      work("solve", dice.between(300, 700) + extra_us("zone solve"));
      for (Nanos left = dice.between(4, 14) + extra_us("zone think") / 50; left > 0; --left) {
        work("think", dice.between(30, 70));
      }
      if (plant == "pause gc") main.pause("gc", planted_us, false);
      main.zone({"stream"}, [&] { main.sleep(dice.between(0, 200) + extra_us("sleep stream")); });
      wait_for_job(dice.between(200, 500) + extra_us("lock when done"));
      main.zone({"draw"}, [&] {
        main.run(dice.between(1400, 3000));
        main.be_preempted(extra_us("preempted draw"));
        if (plant == "zone compile") work("compile", planted_us);
      });
      gpu.now_us = main.now_us;
      gpu.zone("shadows", dice.between(100, 200) + extra_us("gpu shadows"));
      gpu.zone("lighting", dice.between(150, 300));
      main.zone({"present"}, [&] { main.sleep_until(gpu.now_us + dice.between(10, 80)); });
    });
    main.run(dice.between(20, 80) + extra_us("unknown "));
  }

  void work(const std::string& name, Nanos time_us) {
    main.zone({name}, [&] {
      main.run(time_us);
      if (dice.between(0, 3000) < time_us) main.be_preempted(dice.between(10, 500));
    });
  }

  void wait_for_job(Nanos time_us) {
    helper.sleep_until(main.now_us);
    helper.zone("animate", time_us);
    helper.notify("when done");
    main.wait("when done", time_us + dice.between(5, 50));
  }

  Dice dice{1};
  Actor& helper = actor("helper");
  Actor& gpu = actor("graphics", TrackKind::kGpu);
};

TEST_F(Accuracy, TheFirstCauseOf200PlantedHitchesIsRight) {
  std::map<std::int64_t, std::string> planted;
  while (planted.size() < 200) {
    std::string plant;
    if (dice.one_in(6)) planted[next_index] = plant = kPlants[planted.size() % kPlants.size()];
    frame([&] { play_noisy_frame(plant); });
  }

  int right = 0;
  for (const auto& [index, plant] : planted) {
    const Json answer = ask("why", {"--index", std::to_string(index)});
    const Words found = pick(answer.at("causes"), {"kind", "name"});
    if (!found.empty() && found.front() == plant) ++right;
    Nanos sum_ns = 0;
    Nanos last_ns = INT64_MAX;
    for (const Json& cause : answer.at("causes")) {
      EXPECT_LE(cause.at("excess_ns").get<Nanos>(), last_ns);
      sum_ns += last_ns = cause.at("excess_ns").get<Nanos>();
    }
    EXPECT_LE(sum_ns, answer.at("excess_ns").get<Nanos>());
  }
  RecordProperty("right", right);
  EXPECT_GE(right, 190);
}

}  // namespace
}  // namespace tickline::test
