// `record --keep` on real programs, and the reports on what it saves.

#include <filesystem>

#include "remote/listening.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words flown(const Words& steps) {
  return Words{binary_path("test_programs/flown")} + steps;
}

// Each as "kind name".
Words triggers_of(const std::string& capture) {
  Words found;
  const json info = info_of(capture);
  EXPECT_EQ(info["complete"], true);
  for (const json& trigger : info["triggers"]) {
    const std::string kind = trigger["kind"];
    found.push_back(kind == "exit" ? kind : kind + " " + trigger["name"].get<std::string>());
  }
  return found;
}

json why(const Words& words) {
  const RunResult result = run_tickline(Words{"why", "--json"} + words);
  EXPECT_EQ(result.status, 0) << result.err;
  return json::parse(result.out);
}

class Flight : public Listen {
 protected:
  Words command(const Words& options, const Words& program) const {
    return Words{binary_path("bin/tickline"), "record", "-o", capture_} + options + Words{"--"} +
           program;
  }
  RunResult fly(const Words& options, const Words& steps, int status = 0) const {
    RunResult result = run(command(options, flown(steps)));
    EXPECT_EQ(result.status, status) << result.err;
    return result;
  }
  std::string later(int number) const {
    return folder_.file("out.000" + std::to_string(number) + ".tickline");
  }
  static bool appears(const std::string& path) {
    return eventually([&] { return std::filesystem::exists(path); });
  }
};

TEST_F(Flight, SavesAWholeCaptureAroundAHitchWhileTheProgramRuns) {
  const RunResult result =
      fly({"--keep", "600ms", "--keep-after", "300ms"},
          {"budget", "spawn=12", "play=100", "load=150", "play=40", "wait=" + capture_});
  EXPECT_THAT(result.err, HasSubstr("saved " + capture_));
  EXPECT_THAT(folder_.names(), ElementsAre("out.0001.tickline", "out.tickline"));
  EXPECT_THAT(triggers_of(capture_), ElementsAre("frame game"));
  EXPECT_THAT(triggers_of(later(1)), ElementsAre("exit"));

  // These follow from the options, however long the program took.
  const json info = info_of(capture_);
  EXPECT_EQ(info["duration_ns"].get<double>() - info["triggers"][0]["time_ns"].get<double>(),
            300e6);
  EXPECT_GE(info["triggers"][0]["time_ns"], 600e6);
  EXPECT_GT(number("SELECT min(frame_index) FROM frames"), 50);
  EXPECT_THAT(column("SELECT label FROM unfinished_zones WHERE depth = 0"), ElementsAre("level 7"));
  EXPECT_THAT(column("SELECT text FROM messages WHERE is_marker"),
              ElementsAre(StartsWith("a frame of 'game' took ")));
  EXPECT_THAT(run_tickline({"info", capture_}).out, HasSubstr("over its budget of 100 ms\n"));
  EXPECT_EQ(json::parse(run_tickline({"stats", capture_, "--json"}).out)["counters"][0]["min"], 12);

  const json answer = why({capture_});
  EXPECT_EQ(answer["trigger"]["kind"], "frame");
  EXPECT_EQ(answer["index"], 100);
  EXPECT_EQ(answer["causes"][0]["name"], "load");
}

TEST_F(Flight, TriggersCloseTogetherShareAFileAndHeldOnesSaveNothing) {
  fly({"--keep", "10min", "--keep-after", "5min"},
      {"budget", "release", "play=5", "hold", "hold", "release", "load=400", "ask=held", "release",
       "collect=110", "ask=odd \x1b[2J state", "play=5"});
  EXPECT_THAT(folder_.names(), ElementsAre("out.tickline"));
  EXPECT_THAT(triggers_of(capture_), ElementsAre("frame game", "call odd \x1b[2J state", "exit"));
  // The trigger is explained, and not the longer frame that was held off.
  EXPECT_EQ(why({capture_})["causes"][0]["name"], "collect");
  EXPECT_THAT(run_tickline({"why", capture_}).out, HasSubstr("asked: odd \\x1b[2J state"));
}

TEST_F(Flight, AForkedChildHasItsParentsBudgetAndHold) {
  fly({"--keep", "10min", "--keep-after", "5min"},
      {"budget", "hold", "fork", "load=110", "release", "play=2", "collect=110"});
  EXPECT_THAT(triggers_of(capture_), testing::Contains("frame game").Times(1));
  EXPECT_EQ(why({capture_})["causes"][0]["name"], "collect");

  fly({"--force"}, {"budget", "fork", "flood=1"});
  EXPECT_EQ(number("SELECT count(*) FROM frame_sets"), 1);
}

TEST_F(Flight, WhyGroupsTheCausesOfSeveralFilesAndCountsEachHitchOnce) {
  fly({"--keep", "10min", "--keep-after", "0", "--budget", "game=100ms"},
      {"play=8", "hold", "load=110", "release", "load=110", "play=2", "collect=600", "play=2",
       "load=110", "play=2"});
  const Words files{capture_, later(1), later(2), later(3)};
  const json answer = why(files);
  EXPECT_EQ(answer["hitch_count"], 3);
  EXPECT_EQ(answer["repeated_hitches"], 6);
  EXPECT_EQ(answer["held_hitches"], 1);
  EXPECT_EQ(answer["file"], later(1));
  EXPECT_EQ(answer["causes"][0]["name"], "collect");
  std::map<std::string, int> counts;
  for (const json& group : answer["groups"]) counts[group["name"]] += group["count"].get<int>();
  EXPECT_EQ(counts, (std::map<std::string, int>{{"collect", 1}, {"load", 2}}));
  EXPECT_THAT(run_tickline(Words{"why"} + files).out, HasSubstr("All 3 hitches by cause:"));
  EXPECT_THAT(run_tickline(Words{"why", "--index", "3"} + files).err, HasSubstr("give only one"));
  EXPECT_THAT(warnings(), testing::Not(HasSubstr("overlapping_stretches")));
  ASSERT_EQ(run_tickline({"import", later(1), later(2), "-o", capture_, "--force"}).status, 0);
  EXPECT_THAT(warnings(), HasSubstr("overlapping_stretches"));
}

TEST_F(Flight, PastTheCapTheWorstStayAndOtherFilesAreLeftAlone) {
  folder_.write("out.0001.tickline", "of an earlier run");
  const RunResult result = fly(
      {"--keep", "50ms", "--keep-after", "0", "--keep-files", "2"},
      {"budget", "load=110", "wait=" + capture_, "ask=a", "play=1", "ask=b", "play=1", "ask=c"});
  EXPECT_THAT(folder_.names(),
              ElementsAre("out.0001.tickline", "out.0002.tickline", "out.tickline"));
  EXPECT_EQ(read_file(later(1)), "of an earlier run");
  EXPECT_THAT(triggers_of(later(2)), ElementsAre("call a"));
  EXPECT_THAT(triggers_of(capture_), ElementsAre("call b"));
  EXPECT_THAT(result.err, HasSubstr("kept 2 files and left out 3 milder ones"));
}

TEST_F(Flight, AnUnderrunTriggersAsCyclesJudgesIt) {
  const RunResult result = fly({"--keep", "10min", "--keep-after", "0", "--budget", "gmae=1s"},
                               {"play=2", "mix", "report", "play=1"});
  EXPECT_THAT(result.err, HasSubstr("the frames of 'game' have no budget"));
  EXPECT_THAT(result.err, HasSubstr("no frame set is called 'gmae'"));
  ASSERT_EQ(folder_.names().size(), 3);
  EXPECT_EQ(info_of(capture_)["triggers"][0]["duration_ns"], 5e6);
  EXPECT_THAT(info_of(later(1))["triggers"][0]["reason"], HasSubstr("driver of 'mixer' reported"));
  const json answer = why({capture_});
  EXPECT_EQ(answer["loop"], "mixer");
  EXPECT_EQ(answer["index"], 30);
  EXPECT_EQ(why({capture_, later(1)})["groups"][0]["of"], "underrun");
}

TEST_F(Flight, ASlowTransactionTriggersAtItsUpdate) {
  fly({"--keep", "10min", "--keep-after", "10ms", "--slow-transaction", "300ms"},
      {"search=0", "search=0", "search=310", "play=3", "search=0"});
  EXPECT_THAT(triggers_of(capture_), ElementsAre("transaction search"));
  const json answer = why({capture_});
  EXPECT_EQ(answer["trigger"]["duration_ns"], answer["duration_ns"]);
  EXPECT_EQ(answer["causes"][0]["name"], "select");
  EXPECT_EQ(why({capture_, later(1)})["groups"][0]["title"], "step 'select' (query)");
}

TEST_F(Flight, ASignalSavesAHangWithWhatIsStillOpen) {
  ChildProcess recorder(command({"--keep", "100ms", "--keep-after", "0"},
                                flown({"block", "play=30", "wait=" + capture_})));
  recorder.wait_for_output("waiting");
  kill(recorder.pid(), SIGUSR1);
  EXPECT_EQ(recorder.wait().status, 0);
  EXPECT_THAT(triggers_of(capture_), ElementsAre("signal SIGUSR1"));
  EXPECT_THAT(column("SELECT name FROM unfinished_spans"), ElementsAre("download"));
  const std::string text = run_tickline({"why", capture_}).out;
  EXPECT_THAT(text, HasSubstr("'main' was in level 7 > hang, held 'world'\n"));
  EXPECT_THAT(text, HasSubstr("'saver' was in autosave, waited for 'world'\n"));
}

TEST_F(Flight, ACrashOrAKillIsSavedWithItsLastZone) {
  for (const auto& [number, name] : {std::pair(SIGSEGV, "SIGSEGV"), {SIGKILL, "SIGKILL"}}) {
    fly({"--keep", "10s", "--force"}, {"play=3", "die=" + std::to_string(number)}, 128 + number);
    EXPECT_THAT(folder_.names(), ElementsAre("out.tickline"));
    EXPECT_THAT(triggers_of(capture_), ElementsAre(std::string("crash ") + name));
    EXPECT_EQ(why({capture_})["trigger"]["threads"][0]["zones"][1]["name"], "doom");
  }
}

TEST_F(Flight, SaysWhenTheMemoryCapShortensTheStretch) {
  const RunResult result = fly({"--keep", "10min", "--keep-size", "1MiB", "--lossless"},
                               {"flood=200000", "ask=now", "flood=200000"});
  EXPECT_THAT(triggers_of(capture_), ElementsAre("call now"));
  EXPECT_THAT(warnings(), HasSubstr("before the trigger were kept, because the events filled"));
  EXPECT_THAT(result.err, HasSubstr("after the trigger were kept"));
  EXPECT_EQ(number("SELECT count(*) FROM zones WHERE label = 'item 199999'"), 1);
  EXPECT_LT(number("SELECT count(*) FROM zones"), 150'000);
}

TEST_F(Flight, WorksOverTcpWhereALostConnectionIsACrash) {
  listen({"--keep", "10s", "--keep-after", "10ms"});
  EXPECT_EQ(run(flown({"budget", "play=5", "load=110", "play=5", "wait=" + capture_, "die=9"}),
                to(address_))
                .status,
            128 + SIGKILL);
  ASSERT_TRUE(appears(later(1)));
  stop();
  EXPECT_THAT(triggers_of(capture_), ElementsAre("frame game"));
  EXPECT_EQ(why({capture_})["causes"][0]["name"], "load");
  EXPECT_THAT(triggers_of(later(1)), ElementsAre(testing::MatchesRegex("crash .* lost its .*")));
  EXPECT_EQ(why({capture_, later(1)})["hitch_count"], 1);
}

TEST_F(Flight, AnOrdinaryRecordingHasTheProgramsTriggersAsMarkers) {
  fly({}, {"ask=" + std::string(300, 'x'), "hold", "ask=held", "release"});
  EXPECT_THAT(triggers_of(capture_), ElementsAre("call " + std::string(256, 'x')));
  EXPECT_EQ(number("SELECT count(*) FROM messages WHERE path = 'trigger' AND is_marker"), 3);
}

TEST_F(Flight, ASaveThatFailsIsToldAndTheNextIsTried) {
  const TempFolder gates;
  ChildProcess recorder(command({"--keep", "1s", "--keep-after", "0"},
                                flown({"wait=" + gates.file("go"), "ask=now"})));
  recorder.wait_for_output("waiting");
  std::filesystem::remove(folder_.path());
  gates.write("go", "");
  const RunResult result = recorder.wait();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("nothing was saved for the program asked: now"));
  EXPECT_THAT(result.err, HasSubstr("nothing was saved for the end"));
}

TEST_F(Flight, RefusesBadOptionsBeforeItRunsAnything) {
  for (const auto& [options, message] : std::map<Words, std::string>{
           {{"--keep", "10"}, "--keep: '10' is not a time from 10ms"},
           {{"--budget", "5ms"}, "--budget needs --keep"},
           {{"--keep", "1s", "--budget", "game="}, "--budget: 'game=' is not a time"},
           {{"--keep", "1s", "--keep-files", "0"}, "--keep-files: '0' is not"},
           {{"--keep", "1s", "--keep-size", "1kB"}, "--keep-size: '1kB' is not"},
           {{"--keep", "1s", "--rotate-every", "1h"}, "--rotate-every needs a capture that"}}) {
    EXPECT_THAT(fly(options, {"die=9"}, 2).err, HasSubstr(message));
  }
  EXPECT_THAT(folder_.names(), IsEmpty());
  EXPECT_THAT(run(command({"--keep", "1s"}, {"true"})).err, HasSubstr("nothing was instrumented"));
  EXPECT_THAT(triggers_of(capture_), IsEmpty());
  EXPECT_THAT(fly({"--keep", "1s"}, {"die=9"}, 2).err, HasSubstr("exists already"));
}

}  // namespace
}  // namespace tickline::test
