#include "why/scene.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class CrowdedWorkers : public Scene {
 protected:
  // The main thread draws for 1 ms, and then sleeps until four workers have each done the job.
  Json waited_for(const std::function<void(Actor& worker, bool is_late)>& job) {
    const std::vector workers{&actor("a"), &actor("b"), &actor("c"), &actor("d")};
    play([&](bool is_late) {
      main.zone("draw", 1000);
      Nanos done_us = 0;
      for (Actor* worker : workers) {
        worker->sleep_until(main.now_us);
        worker->zone({"find path"}, [&] { job(*worker, is_late); });
        done_us = std::max(done_us, worker->now_us);
      }
      main.sleep_until(done_us);
    });
    return ask("why")["causes"].at(0)["waited_for"];
  }
};

TEST_F(CrowdedWorkers, PreemptionIsThatOfTheWorstThread) {
  const Json all = waited_for([&](Actor& worker, bool is_late) {
    worker.run(1000);
    worker.be_preempted(!is_late ? 100 : raw(worker.track) == 2 ? 6100 : 5000);
  });
  EXPECT_THAT(pick(all, {"kind", "thread", "threads", "actual_ns", "typical_ns", "grew_ns"}),
              ElementsAre("preempted b 4 6100000 100000 6000000"));
  EXPECT_THAT(pick(all, {"text"}), ElementsAre(HasSubstr("The same happened to 3 other threads.")));
}

TEST_F(CrowdedWorkers, SoAreSleepAndLocks) {
  const Json all = waited_for([&](Actor& worker, bool is_late) {
    worker.run(1000);
    if (!is_late) return;
    worker.wait("map", raw(worker.track) == 3 ? 5000 : 4000);
    worker.sleep(raw(worker.track) == 4 ? 3000 : 2000);
  });
  EXPECT_THAT(pick(all, {"kind", "thread", "actual_ns"}),
              ElementsAre("lock c 5000000", "sleep d 3000000"));
}

TEST_F(CrowdedWorkers, WorkThatGrewLeadsThePreemptionThatItBrought) {
  const Json all = waited_for([&](Actor& worker, bool is_late) {
    worker.run(is_late ? 2500 : 1000);
    worker.be_preempted(is_late ? 9000 : 0);
  });
  EXPECT_THAT(pick(all, {"kind", "name", "excess_ns"}),
              ElementsAre("zone find path 6000000", "preempted find path 4500000"));
  EXPECT_THAT(all[0]["text"].get<std::string>(),
              HasSubstr("10.0 ms instead of 4.00 ms, summed over 4 threads."));
  EXPECT_EQ(ask("why")["groups"][0]["title"], "waiting for other threads: zone find path");
}

TEST_F(CrowdedWorkers, WorkThatHardlyGrewDoesNot) {
  const Json all = waited_for([&](Actor& worker, bool is_late) {
    worker.run(is_late ? 1300 : 1000);
    worker.be_preempted(is_late ? 9000 : 0);
  });
  EXPECT_THAT(pick(all, {"kind"}), ElementsAre("preempted", "zone"));
}

}  // namespace
}  // namespace tickline::test
