#include "why/scene.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class MovedCalls : public Scene {
 protected:
  void animate(Actor& thread, Nanos time_us = 5000) {
    thread.zone({"animate"}, [&] { thread.zone("skin", time_us); });
  }

  // The steady job is the first worker's, but in the late frame the second's, where `solve` grows.
  void play_with_a_job_on_another_worker(const std::function<void(Actor&)>& job) {
    play([&](bool is_late) {
      main.zone("draw", 9000);
      for (Actor* worker : {&first, &second}) worker->sleep_until(main.now_us);
      job(is_late ? second : first);
      second.sleep_until(first.now_us);
      second.zone("solve", is_late ? 3500 : 500);
      main.sleep_until(second.now_us);
    });
  }

  Words waited_for() {
    return pick(ask("why", {"--index", "20"})["causes"].at(0)["waited_for"], {"name", "excess_ns"});
  }

  Actor& first = actor("first");
  Actor& second = actor("second");
};

TEST_F(MovedCalls, UnderAnotherParentAreNoCause) {
  play([&](bool is_late) {
    main.zone({is_late ? "catch up" : "update"}, [&] { animate(main); });
    main.zone("solve", is_late ? 3500 : 500);
  });
  EXPECT_THAT(causes({"--index", "20"}), ElementsAre("zone solve 3000"));
}

TEST_F(MovedCalls, ThatAlsoGrewRanLonger) {
  play([&](bool is_late) {
    main.zone({is_late ? "catch up" : "update"}, [&] { animate(main, is_late ? 12'000 : 5000); });
  });
  EXPECT_THAT(pick(ask("why")["causes"], {"name", "change", "typical_ns", "grew_ns"}),
              ElementsAre("skin longer 5000000 7000000"));
}

TEST_F(MovedCalls, AreNotThoseThatAreStillMadeInTheOldPlace) {
  play([&](bool is_late) {
    main.zone({"update"}, [&] { animate(main); });
    if (is_late) main.zone({"catch up"}, [&] { animate(main, 6000); });
  });
  EXPECT_THAT(pick(ask("why")["causes"], {"name", "change", "grew_ns"}),
              ElementsAre("skin new 6000000"));
}

TEST_F(MovedCalls, OnAnotherWorkerAreNoCause) {
  play_with_a_job_on_another_worker([&](Actor& worker) { animate(worker); });
  EXPECT_THAT(waited_for(), ElementsAre("solve 3000000"));
}

TEST_F(MovedCalls, ThatSleepOnAnotherWorkerAreNoCause) {
  play_with_a_job_on_another_worker(
      [&](Actor& worker) { worker.zone({"read"}, [&] { worker.sleep(5000); }); });
  EXPECT_THAT(waited_for(), ElementsAre("solve 3000000"));
}

TEST_F(MovedCalls, OnTheFramesThreadAreNoCauseIfItUsedToWaitForThem) {
  play([&](bool is_late) {
    first.sleep_until(main.now_us);
    animate(is_late ? main : first);
    main.sleep_until(first.now_us);
    main.zone("solve", is_late ? 3500 : 500);
  });
  EXPECT_THAT(causes({"--index", "20"}), ElementsAre("zone solve 3000"));
}

TEST_F(MovedCalls, OnTheFramesThreadAreACauseIfTheyUsedToRunBesideIt) {
  play([&](bool is_late) {
    first.sleep_until(main.now_us);
    animate(is_late ? main : first);
    main.zone("draw", 6000);
  });
  const Json all = ask("why", {"--index", "20"})["causes"];
  EXPECT_THAT(pick(all, {"name", "change", "excess_ns"}), ElementsAre("skin moved 5000000"));
  EXPECT_THAT(pick(all, {"text"}), ElementsAre(HasSubstr("skin moved here from another thread")));
}

}  // namespace
}  // namespace tickline::test
