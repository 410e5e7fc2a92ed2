#include <random>

#include "why/scene.hpp"

namespace tickline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr Nanos kPeriodUs = 4000;
constexpr int kLateCycle = 50;

// A loop of 4 ms on the main thread, which mixes for 1 ms and sleeps for the rest.
class Underruns : public Scene {
 protected:
  void cycle(const Body& extra_work = {}, const Body& before_waking = {}) {
    main.sleep_until(due_us);
    if (before_waking) before_waking();
    const Nanos wake_us = main.now_us;
    main.zone({"callback"}, [&] {
      main.zone("mix", 1000);
      if (extra_work) extra_work();
    });
    writer->add_loop_event({.loop = loop,
                            .track = main.track,
                            .start_ns = wake_us * 1000,
                            .end_ns = (marks_ends ? main.now_us : wake_us) * 1000,
                            .has_end = marks_ends,
                            .is_cold = wake_us == 0,
                            .value_ns = kPeriodUs * 1000});
    due_us = main.now_us + kPeriodUs - 1000;
  }

  void steady(int count) {
    for (int left = count; left > 0; --left) cycle();
  }

  void play_one(const Body& extra_work, const Body& before_waking = {}) {
    steady(kLateCycle);
    cycle(extra_work, before_waking);
    steady(kLateCycle);
  }

  void report_underrun() {
    writer->add_loop_event(
        {loop, main.track, LoopStep::kUnderrun, main.now_us * 1000, main.now_us * 1000});
  }

  LoopId loop = writer->add_loop({process, writer->add_site({"mixer"})});
  Nanos due_us = 0;
  bool marks_ends = true;
  const Words of_mixer{"--loop", "mixer"};
};

TEST_F(Underruns, SaysFirstThatTheCallbackRanLong) {
  play_one([&] { main.zone("decode", 9000); });
  EXPECT_THAT(causes(of_mixer), ElementsAre("zone decode 9000"));
  EXPECT_THAT(
      pick(Json::array({ask("why", of_mixer)}), {"verdict", "index", "duration_ns", "typical_ns",
                                                 "budget_ns", "work_ns", "is_verdict_inferred"}),
      ElementsAre("ran_long 50 13000000 4000000 7000000 10000000 false"));
  EXPECT_THAT(
      tickline("why", of_mixer).out,
      StartsWith("The callback ran long: 10.0 ms instead of 1.00 ms. Cycle 50 of mixer at "
                 "197 ms on 'main' took 13.0 ms, against a period of 4.00 ms: an underrun."));
}

TEST_F(Underruns, SaysFirstThatTheCallbackWasCalledLate) {
  play_one([&] { main.zone("decode", 1000); }, [&] { main.be_preempted(6000); });
  EXPECT_THAT(causes(of_mixer), ElementsAre("preempted  6000", "zone decode 1000"));
  EXPECT_THAT(tickline("why", of_mixer).out,
              StartsWith("The callback was called late, by 6.00 ms."));
}

TEST_F(Underruns, NamesTheHolderOfALockAndListsTheWaitAsAViolation) {
  Actor& loader = actor("loader");
  play_one([&] {
    loader.sleep_until(main.now_us);
    loader.hold("voices", [&] { loader.zone("load", 5000); });
    main.wait("voices", 5000);
  });
  const Json answer = ask("why", {"--loop", "mixer", "--index", "50"});
  EXPECT_THAT(pick(answer["causes"], {"kind", "name", "holder"}),
              ElementsAre("lock voices loader"));
  EXPECT_THAT(pick(answer["violations"], {"kind", "name", "duration_ns"}),
              ElementsAre("lock voices 5000000"));
  EXPECT_THAT(answer["notes"], Contains("Real-time violation: it waited 5.00 ms for 'voices'."));
}

TEST_F(Underruns, ListsViolationsWhenNoDeadlineWasMissed) {
  play_one([&] { main.sleep(200); });
  const Json answer = ask("why", of_mixer);
  EXPECT_EQ(answer["summary"], "No underruns in 99 cycles.");
  EXPECT_THAT(answer["notes"], IsEmpty());
  EXPECT_THAT(answer["causes"], IsEmpty());
  EXPECT_THAT(pick(answer["loops"][0]["violations"], {"kind", "total_ns"}),
              ElementsAre("sleep 200000"));
  EXPECT_THAT(tickline("why", of_mixer).out,
              HasSubstr("In all cycles of mixer, 1 real-time violation:"));
}

TEST_F(Underruns, InfersTheVerdictWithoutTheEndOfWork) {
  marks_ends = false;
  steady(40);
  const std::vector<std::pair<Body, Body>> faults{{[&] { main.zone("decode", 9000); }, {}},
                                                  {[&] { main.sleep(8000); }, {}},
                                                  {[&] { main.be_preempted(7000); }, {}},
                                                  {{}, [&] { main.sleep(6000); }},
                                                  {{}, [&] { main.be_preempted(5000); }}};
  for (const auto& [extra_work, before_waking] : faults) {
    cycle(extra_work, before_waking);
    steady(20);
  }
  const Json answer = ask("why", of_mixer);
  EXPECT_THAT(
      pick(answer["groups"], {"verdict", "kind", "excess_ns"}),
      ElementsAre("ran_long zone 9000000", "ran_long sleep 8000000", "ran_long preempted 7000000",
                  "called_late sleep 6000000", "called_late preempted 5000000"));
  EXPECT_EQ(answer["is_verdict_inferred"], true);
}

TEST_F(Underruns, GivesNoVerdictWhereNothingShowsIt) {
  marks_ends = has_thread_states = false;
  play_one({}, [&] { main.sleep(6000); });
  const Json answer = ask("why", of_mixer);
  EXPECT_EQ(answer["verdict"], "unknown");
  EXPECT_THAT(answer["notes"].dump(), HasSubstr("TL_CYCLE_END"));
}

TEST_F(Underruns, DoesNotTakeOneSleepForBothAViolationAndTheRest) {
  marks_ends = false;
  play_one({}, [&] {
    main.sleep(6000);
    main.zone("tidy up", 100);
    main.sleep(100);
  });
  const Json answer = ask("why", of_mixer);
  EXPECT_THAT(pick(answer["violations"], {"kind", "duration_ns"}), Contains("sleep 6000000"));
  EXPECT_EQ(answer["verdict"], "unknown");
}

TEST_F(Underruns, ListsNoViolationOfAThreadThatTheLoopHasLeft) {
  marks_ends = false;
  steady(kLateCycle);
  main.sleep(3000);
  main.wait("files", 6000);
  const Nanos wake_ns = main.now_us * 1000;
  writer->add_loop_event({.loop = loop,
                          .track = actor("other").track,
                          .start_ns = wake_ns,
                          .end_ns = wake_ns,
                          .value_ns = kPeriodUs * 1000});
  const Json answer = ask("why", of_mixer);
  EXPECT_EQ(answer["index"], kLateCycle);
  EXPECT_THAT(answer["violations"], IsEmpty());
  EXPECT_THAT(answer["loops"][0]["violations"], IsEmpty());
}

TEST_F(Underruns, SaysThatSleepsAreUnseenWithoutContextSwitches) {
  has_thread_states = false;
  play_one([&] { main.sleep(200); });
  EXPECT_THAT(ask("why", of_mixer)["notes"], ElementsAre(HasSubstr("No context switches")));
}

TEST_F(Underruns, PutsTheDriversReportDownToTheLongestCycleBeforeIt) {
  steady(kLateCycle);
  cycle([&] { main.zone("decode", 2000); });
  steady(2);
  report_underrun();
  steady(30);
  report_underrun();
  steady(5);
  const Json answer = ask("why", of_mixer);
  EXPECT_THAT(pick(Json::array({answer}), {"index", "class", "verdict", "is_hitch", "hitch_count"}),
              ElementsAre("50 on_time ran_long true 2"));
  EXPECT_THAT(pick(answer["groups"], {"verdict", "title"}),
              ElementsAre("ran_long zone decode", "on_time reported by the driver"));
}

TEST_F(Underruns, TakesAZoneForALoop) {
  play_one([&] { main.zone("decode", 9000); });
  const Words options{"--zone", "callback", "--period", "4ms"};
  EXPECT_THAT(causes(options), ElementsAre("zone decode 9000"));
  EXPECT_EQ(ask("why", options)["verdict"], "ran_long");
}

TEST_F(Underruns, ALateCallInAnImportedTraceAsksForNoMoreZones) {
  has_thread_states = false;
  play_one({}, [&] { main.sleep(6000); });
  EXPECT_THAT(pick(ask("why", {"--zone", "callback", "--period", "4ms"})["causes"], {"text"}),
              ElementsAre("The thread spent 9.00 ms instead of 3.00 ms between the calls."));
}

TEST_F(Underruns, AreTheSecondPartOfTheAnswerAboutFrames) {
  frame([&] { play_one([&] { main.zone("decode", 9000); }); });
  EXPECT_EQ(ask("why")["underruns"]["index"], kLateCycle);
  EXPECT_FALSE(ask("why", {"--set", "render"}).contains("underruns"));
  EXPECT_THAT(tickline("why").out, HasSubstr("within budget.\n\nThe callback ran long"));
}

TEST_F(Underruns, ChoosesACycleOrSaysWhyItCannot) {
  play_one([&] { main.zone("decode", 9000); });
  EXPECT_EQ(ask("why", {"--loop", "mixer", "--at", "205ms"})["index"], kLateCycle);
  EXPECT_EQ(ask("why", {"--loop-id", "0", "--index", "7"})["verdict"], "on_time");
  EXPECT_EQ(ask("why", {"--loop", "mixer", "--from", "210ms"})["hitch_count"], 0);
  const auto error = [&](const char* option, const char* value) {
    return tickline("why", {"--loop", "mixer", option, value}).err;
  };
  EXPECT_THAT(error("--index", "0"), HasSubstr("that one is a cold start"));
  EXPECT_THAT(error("--index", "101"), HasSubstr("it has 101, counted from 0"));
  EXPECT_THAT(error("--at", "9s"), HasSubstr("'mixer' has no cycle at 9.00 s"));
  EXPECT_THAT(error("--set", "render"), HasSubstr("--set is for frames and zones"));
}

TEST_F(Underruns, TheWorstAreThoseThatSortingAllWouldGive) {
  std::mt19937 random(5);
  std::vector<std::pair<Nanos, int>> planted;
  steady(10);
  for (int index = 10; index < 2000; ++index) {
    const Nanos extra_us = random() % 9 == 0 ? static_cast<Nanos>(3001 + random() % 50) : 0;
    cycle([&] { main.zone("decode", extra_us); });
    if (extra_us > 0) planted.emplace_back(-extra_us, index);
  }
  std::ranges::sort(planted);
  Words expected;
  for (std::size_t at = 0; at < 25; ++at) expected.push_back(std::to_string(planted[at].second));
  const Json answer = ask("why", {"--loop", "mixer", "--limit", "25"});
  EXPECT_EQ(answer["hitch_count"], planted.size());
  EXPECT_EQ(pick(answer["groups"][0]["hitches"], {"index"}), expected);
}

}  // namespace
}  // namespace tickline::test
