// The runtime in the places where programs put it.

#include <csignal>
#include <set>

#include "runtime/recording.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;

record::RecordOptions tiny_lossless() {
  return {.lossless = true, .buffer_bytes = kTlMinBufferBytes};
}

TEST(Scale, AHundredThousandSitesFromRacingThreads) {
  const Recording recording({program("scenarios"), "many_sites"});
  EXPECT_EQ(recording.sites.size(), 1 + 100'000U);
  EXPECT_EQ(recording.finished("99999"), 4);
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Scale, AThousandThreadsAtOnce) {
  const Recording recording({program("scenarios"), "many_threads"});
  std::set<std::string> names;
  for (const Track& track : recording.tracks) names.insert(track.name);
  EXPECT_EQ(names.size(), 1000U);
  EXPECT_EQ(recording.finished("alive"), 1000);
  EXPECT_EQ(recording.finished("empty"), 100'000);
}

TEST(Scale, ShortLivedThreadsGiveTheirChunksBack) {
  const Recording recording({program("scenarios"), "short_threads"}, tiny_lossless());
  EXPECT_EQ(recording.tracks.size(), 500U);
  EXPECT_EQ(recording.finished("short"), 500);
  EXPECT_EQ(recording.finished("key destructor"), 500);
}

TEST(Lossless, KeepsEveryZoneThroughATinyBuffer) {
  const Recording recording({program("scenarios"), "flood"}, tiny_lossless());
  EXPECT_EQ(recording.finished("empty"), 300'000);
  EXPECT_THAT(recording.gaps, IsEmpty());
}

TEST(Lossless, DropsRatherThanWaitForChunksThatThreadsHold) {
  const Recording recording({program("faults"), "pins_every_chunk"}, tiny_lossless());
  EXPECT_GT(recording.dropped_events(), 0);
  EXPECT_EQ(std::ssize(recording.messages) + recording.dropped_events(), 100);
}

TEST(ControlFlow, StaticConstructorsAndDestructors) {
  const Recording recording({"env", "STATIC_SCENARIO=statics", program("scenarios"), "nothing"});
  EXPECT_THAT(recording.message_texts(), ElementsAre("constructed", "destroyed"));
}

TEST(ControlFlow, Exceptions) {
  EXPECT_THAT(Recording({program("scenarios"), "exceptions"}).outline(),
              ElementsAre("outer", ".thrower", ".handler"));
}

TEST(ControlFlow, LongJumps) {
  EXPECT_THAT(
      Recording({program("scenarios"), "long_jumps"}).outline(),
      ElementsAre("closes by itself", ".jumped over!", "unwinds", ".jumped over!", ".after"));
}

TEST(Signals, EveryEventOfAHandlerIsKeptOrCounted) {
  const Recording recording({program("faults"), "signal_handlers"}, {.lossless = true});
  EXPECT_GT(recording.dropped_events(), 0);
  EXPECT_EQ(2 * (recording.finished("empty") + recording.finished("handler")) +
                recording.dropped_events(),
            std::get<0>(recording.samples.at(0).value));
  for (const Gap& gap : recording.gaps) EXPECT_EQ(gap.reason, GapReason::kSignal);
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Signals, AThreadRecoversFromAJumpOutOfAnEvent) {
  const Recording recording({program("faults"), "jumps_from_handler"});
  EXPECT_EQ(recording.outline().back(), "recovered");
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Processes, ForkAndExec) {
  const Recording recording({program("scenarios"), "forks"});
  ASSERT_EQ(recording.processes.size(), 3U);  // The child without events is not among them.
  EXPECT_EQ(recording.processes[1].pid, recording.processes[2].pid);
  EXPECT_EQ(recording.processes[2].command, "scenarios exceptions");
  std::array<std::string, 3> outlines;
  const std::vector<std::string> lines = recording.outline();
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Track& track = recording.tracks[raw(recording.zones[index].track)];
    outlines.at(raw(track.process)) += track.name + ":" + lines[index] + " ";
  }
  EXPECT_THAT(outlines,
              ElementsAre("forker:around fork forker:.empty forker:.empty ",
                          "forker:(unknown)! forker:.empty forker:.empty forker:.before exec! ",
                          "main:outer main:.thrower main:.handler "));
}

TEST(Processes, AChildOfARawCloneLeavesItsParentsChunkAlone) {
  const Recording recording({program("faults"), "raw_fork"});
  EXPECT_THAT(recording.outline(), ElementsAre("empty", "empty"));
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Processes, ManyChildrenOfAShell) {
  const Recording recording(
      {"sh", "-c", "for i in $(seq 30); do $0 exceptions & done; wait", program("scenarios")});
  EXPECT_EQ(recording.finished("outer"), 30);
}

TEST(Processes, AProgramThatOutlivesItsLauncher) {
  const Recording recording({"sh", "-c", "$0 outlives_launcher & exit 3", program("scenarios")});
  EXPECT_EQ(recording.result.status, 3);
  EXPECT_THAT(recording.outline(), ElementsAre("outlives"));
}

TEST(Processes, AChildInAnotherNetworkNamespace) {
  if (run({"unshare", "--net", "true"}).status != 0) GTEST_SKIP() << "no right to make namespaces";
  EXPECT_EQ(Recording({"unshare", "--net", program("scenarios"), "exceptions"}).finished("outer"),
            1);
}

TEST(Processes, ALimitOnFileSizesShrinksTheBufferOrIsReported) {
  const auto limited = [](const std::string& blocks) {
    return Recording(
        {"sh", "-c", "ulimit -f " + blocks + "; exec $0 exceptions", program("scenarios")});
  };
  EXPECT_EQ(limited("800").finished("outer"), 1);
  const Recording hopeless = limited("8");
  EXPECT_EQ(hopeless.result.status, 0);
  EXPECT_THAT(hopeless.warnings, ElementsAre(Key("process_not_recorded")));
}

TEST(Processes, AWrongTokenIsTurnedAway) {
  const Recording recording({"sh", "-c",
                             "TICKLINE_RECORDER=token=wrong,$TICKLINE_RECORDER $0 exceptions",
                             program("scenarios")});
  EXPECT_EQ(recording.result.status, 0);
  EXPECT_EQ(recording.result.processes, 0);
}

Recording record_plugins(const std::string& host) {
  return Recording({program(host), program("libfirst_plugin.so"), program("libsecond_plugin.so")});
}

TEST(Plugins, NestAcrossModulesAndUnload) {
  const Recording recording = record_plugins("plugin_host");
  EXPECT_EQ(recording.result.status, 0);
  EXPECT_EQ(recording.processes.size(), 1U);
  EXPECT_THAT(recording.outline(), Contains("...callback").Times(3));
}

TEST(Plugins, ShareOneRuntimeInAHostThatHasNone) {
  const Recording recording = record_plugins("bare_plugin_host");
  EXPECT_EQ(recording.result.status, 0);
  EXPECT_EQ(recording.processes.size(), 1U);
  EXPECT_THAT(recording.outline(), Contains(".second").Times(3));
}

TEST(Plugins, KeepTheirOwnSitesInMethodsOfOneNameAndStillUnload) {
  const Recording recording(
      {program("effect_host"), program("libfirst_effect.so"), program("libsecond_effect.so")});
  EXPECT_EQ(recording.result.status, 0);
  EXPECT_THAT(recording.outline(),
              testing::ElementsAre("run 1.so", ".reverb %s", "run 2.so", ".delay %d"));
}

TEST(RealTime, EventsNeedNoAllocationLockSystemCallOrPageFault) {
  const Recording recording({program("faults"), "real_time"});
  EXPECT_EQ(recording.result.status, 0);
  EXPECT_EQ(recording.finished("empty"), 31'000);
}

TEST(Faults, AProgramThatDiesLosesNothing) {
  for (const auto& [scenario, signal] : {std::pair("crashes", SIGSEGV), {"is_killed", SIGKILL}}) {
    const Recording recording({program("faults"), scenario});
    EXPECT_EQ(recording.result.status, 128 + signal);
    EXPECT_EQ(recording.outline().at(0), "open!");
    EXPECT_EQ(recording.finished("empty"), 1001);
    EXPECT_THAT(recording.message_texts(), ElementsAre("last words"));
    EXPECT_TRUE(recording.complete);
  }
}

// The sink fails the recording if it is given anything unbalanced or out of order.
TEST(Faults, ScribbledMemoryIsReportedAndHarmsNobody) {
  for (int seed = 1; seed <= 24; ++seed) {
    const Recording recording(
        {"env", "SEED=" + std::to_string(seed), program("faults"), "scribbles"},
        {.buffer_bytes = kTlMinBufferBytes});
    EXPECT_EQ(recording.result.status, 0) << seed;
    EXPECT_THAT(recording.warnings, Contains(Key("damaged_buffer"))) << seed;
  }
}

}  // namespace
}  // namespace tickline::test
