#include "why/scene.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using WaitCauses = Scene;

TEST_F(WaitCauses, AZonesTimeIsDividedByWhatItsThreadDid) {
  play([&](bool is_late) {
    main.zone({"stream"}, [&] {
      main.run(is_late ? 1500 : 500);
      main.sleep(is_late ? 3000 : 0);
      main.be_preempted(is_late ? 2000 : 0);
    });
  });
  EXPECT_THAT(causes(),
              ElementsAre("sleep stream 3000", "preempted stream 2000", "zone stream 1000"));
}

TEST_F(WaitCauses, AStallIsSleepEvenWithoutThreadStates) {
  has_thread_states = false;
  play([&](bool is_late) {
    main.zone({.name = "disk", .role = SiteRole::kStall}, [&] { main.run(is_late ? 900 : 100); });
  });
  EXPECT_THAT(causes(), ElementsAre("sleep disk 800"));
}

TEST_F(WaitCauses, AZoneThatSleepsIsNewOrRanMoreOftenByItsCalls) {
  const auto block = [&](const char* name, int sleeps, Nanos each_us) {
    main.zone({name}, [&] {
      for (int left = sleeps; left > 0; --left) {
        main.run(1);
        main.sleep(each_us);
      }
    });
  };
  play([&](bool is_late) {
    for (int call = 0; call < (is_late ? 50 : 5); ++call) block("read", 2, 100);
    if (is_late) block("connect", 3, 2000);
    block("flush", is_late ? 4 : 0, 1000);
    main.run(1);  // An empty zone at the very end would belong to the next frame.
  });
  const Json all = ask("why")["causes"];
  EXPECT_THAT(
      pick(all, {"kind", "name", "change", "count"}),
      ElementsAre("sleep read more_often 50", "sleep connect new 1", "sleep flush longer 1"));
  EXPECT_THAT(pick(all, {"text"}),
              ElementsAre(EndsWith("in read. read ran more often: 50 times instead of 5."),
                          EndsWith("in connect. connect is new."), EndsWith("4.00 ms, in flush.")));
}

TEST_F(WaitCauses, OnlyAPauseOfTheProcessReachesOtherThreads) {
  Actor& collector = actor("collector");
  play([&](bool is_late) {
    main.zone("draw", 1000);
    if (!is_late) return;
    collector.sleep_until(main.now_us);
    collector.pause("stop", 3000, true);
    collector.pause("sweep", 2000, false);
    main.wait("heap", 5000);
    main.pause("gc", 500, false);
  });
  EXPECT_THAT(causes(), ElementsAre("pause stop 3000", "lock heap 2000", "pause gc 500"));
  const Json all = ask("why")["causes"];
  EXPECT_THAT(pick(all, {"thread", "place/depth"}),
              ElementsAre("collector 0", "main null", "main 0"));
  EXPECT_EQ(all[1]["holder"], nullptr);
}

TEST_F(WaitCauses, TheHolderIsWhoHeldThatAddressLongestAndChainsAreFollowed) {
  Actor& brief = actor("brief");
  Actor& saver = actor("saver");
  Actor& bystander = actor("bystander");
  Actor& loader = actor("loader");
  play([&](bool is_late) {
    main.zone("draw", 1000);
    if (!is_late) return;
    for (Actor* other : {&brief, &bystander, &loader}) other->sleep_until(main.now_us);
    bystander.hold(
        "world", [&] { bystander.run(5000); }, 2);
    brief.hold("world", [&] { brief.run(1000); });
    saver.sleep_until(brief.now_us);
    saver.hold("world", [&] { saver.zone({"save"}, [&] { saver.wait("disk", 4000); }); });
    loader.hold("disk", [&] { loader.zone({"read"}, [&] { loader.be_preempted(5000); }); });
    main.wait("world", 5000);
  });
  const Json cause = ask("why")["causes"].at(0);
  EXPECT_EQ(cause["holder"], "saver");
  EXPECT_THAT(pick(cause["holders"], {"thread", "lock", "held_ns", "state", "doing/0/name"}),
              ElementsAre("saver world 4000000 lock save", "loader disk 4000000 preempted read"));
}

class Workers : public Scene {
 protected:
  // Two workers run `jobs` of 100 us each, while a third thread ticks away steadily.
  void play_jobs(const std::function<void(Nanos time_us)>& wait) {
    play([&](bool is_late) {
      main.zone("draw", 1000);
      for (Actor* worker : {&first, &second}) {
        worker->sleep_until(main.now_us);
        for (int job = 0; job < (is_late ? 50 : 5); ++job) worker->zone("find path", 100);
      }
      wait(second.now_us - main.now_us);
      while (steady.now_us < main.now_us) steady.zone("mix", 100);
    });
  }

  Actor& first = actor("first");
  Actor& second = actor("second");
  Actor& steady = actor("steady");
};

TEST_F(Workers, AConditionLeadsToTheirZones) {
  play_jobs([&](Nanos time_us) {
    second.notify("when done");
    main.wait("when done", time_us);
  });
  const Json answer = ask("why");
  EXPECT_THAT(pick(answer["causes"], {"kind", "name", "holder"}),
              ElementsAre("lock when done second"));
  EXPECT_THAT(pick(answer["causes"][0]["waited_for"], {"name", "change", "count", "excess_ns"}),
              ElementsAre("find path more_often 100 4500000"));
  EXPECT_EQ(answer["groups"][0]["waited_for"]["name"], "find path");
}

TEST_F(Workers, PlainSleepDoesToo) {
  play_jobs([&](Nanos time_us) { main.sleep(time_us); });
  EXPECT_THAT(pick(ask("why")["causes"].at(0)["waited_for"], {"name"}), ElementsAre("find path"));
}

TEST_F(Workers, WorkThatGoesOnWasNotWaitedFor) {
  play([&](bool is_late) {
    first.sleep_until(main.now_us);
    if (is_late) first.zone("save", 9000);
    main.sleep(is_late ? 4000 : 1000);
    while (steady.now_us < main.now_us) steady.zone("mix", 100);
  });
  EXPECT_THAT(ask("why")["causes"].at(0)["waited_for"], IsEmpty());
}

class Gpu : public Scene {
 protected:
  void play_with_gpu(Nanos late_shadows_us, Nanos late_wait_us) {
    Actor& gpu = actor("graphics", TrackKind::kGpu);
    play([&](bool is_late) {
      main.zone("draw", 1000);
      gpu.now_us = std::max(gpu.now_us, main.now_us);
      gpu.zone("shadows", is_late ? late_shadows_us : 200);
      gpu.zone("lighting", 800);
      main.zone({"present"}, [&] { main.sleep(is_late ? late_wait_us : 1000); });
    });
  }
};

TEST_F(Gpu, TakesAsMuchOfAWaitAsItGrew) {
  play_with_gpu(4200, 6000);
  EXPECT_THAT(causes(), ElementsAre("gpu shadows 4000", "sleep present 1000"));
  EXPECT_THAT(tickline("why").out, HasSubstr("On 'graphics', shadows ran longer"));
}

TEST_F(Gpu, IsNoCauseIfItDidNotGrow) {
  play_with_gpu(200, 6000);
  EXPECT_THAT(causes(), ElementsAre("sleep present 5000"));
}

TEST_F(Gpu, IsFoundWithoutThreadStates) {
  has_thread_states = false;
  play_with_gpu(4200, 5000);
  EXPECT_THAT(causes(), ElementsAre("gpu shadows 4000"));
}

}  // namespace
}  // namespace tickline::test
