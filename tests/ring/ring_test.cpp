// Real programs that start their own recordings, and the files that they leave.

#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "record/remote/spool_import.hpp"
#include "ring/late.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

struct Saved : MemorySink {
  explicit Saved(const Words& paths) {
    record::SpoolImport spools;
    for (const std::string& path : paths) spools.add(path);
    record::ClockNetwork network(*this);
    spools.read(*this, network);
  }

  Words reasons() const {
    Words found;
    for (const StoredMessage& message : messages) {
      if (message.path == "trigger") found.push_back(message.text);
    }
    return found;
  }

  std::vector<int> work_numbers() const {
    std::vector<int> numbers;
    for (const Zone& zone : zones) {
      if (zone.finished && !zone.label.empty())
        numbers.push_back(std::stoi(zone.label.substr(zone.label.rfind(' ') + 1)));
    }
    return numbers;
  }
};

class Ring : public testing::Test {
 protected:
  // A save lasts until the step "finish", or the exit.
  Words command(const std::string& steps, const std::string& program = "late") const {
    return late("after_ms=600000 folder=" + folder_ + " " + steps, program);
  }

  RunResult play(const std::string& steps, const std::string& program = "late") const {
    fs::remove_all(folder_);
    return run(command(steps, program));
  }

  Words files() const {
    Words paths;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder_, absent)) paths.push_back(entry.path());
    std::ranges::sort(paths);
    return paths;
  }

  Words reasons_after(const std::string& steps, const std::string& program = "late") const {
    const RunResult result = play(steps, program);
    EXPECT_EQ(result.status, 0) << steps;
    EXPECT_EQ(result.err, "") << steps;
    return Saved(files()).reasons();
  }

  const TempFolder scratch_;
  const std::string folder_ = scratch_.file("saves");
  const std::string load_ = "load=" + binary_path("test_programs/liblate_plugin.so");
};

TEST_F(Ring, WritesNothingWithoutATrigger) {
  EXPECT_EQ(play("budget=20 start work=5000 frame=1 cycles=1111111 action=900 finish").out,
            "start 0\n");
  EXPECT_FALSE(fs::exists(folder_));
}

TEST_F(Ring, ASaveIsAWholeCaptureWithWhatWasSetBeforeTheStart) {
  const RunResult result = play(
      "name=render budget=20 enable=Detail callback zone=unseen enter=early {=scope service=game "
      "start groups } leave free frame=1 trigger=stutter zone=afterwards finish zone=too_late");
  ASSERT_THAT(files(), SizeIs(1));
  EXPECT_EQ(result.out, "start 0\nfile " + files()[0] + "\n");
  const Saved saved(files());
  EXPECT_THAT(zone_outline(saved), ElementsAre("physics", ".detail", "afterwards"));
  EXPECT_THAT(saved.reasons(), ElementsAre(HasSubstr("stutter")));
  EXPECT_EQ(saved.tracks[raw(saved.zones[0].track)].name, "render");
  EXPECT_EQ(saved.sites[raw(saved.zones[0].site)].group, "Physics");
  EXPECT_EQ(saved.frame_sets.at(0).budget_ns, 20'000'000);
  EXPECT_EQ(saved.processes.at(0).name, "game");
  EXPECT_THAT(warning_codes(saved), ElementsAre("began_earlier"));
  EXPECT_TRUE(saved.complete);
}

TEST_F(Ring, ASaveEndsByItselfAndIsHandedOver) {
  const ChildProcess program(command("after_ms=50 start callback work=3 trigger await=never"));
  program.wait_for_output("file ");
  const Saved saved(files());
  EXPECT_THAT(saved.work_numbers(), ElementsAre(0, 1, 2));
  EXPECT_THAT(warning_codes(saved), IsEmpty());
}

TEST_F(Ring, ForgetsWhatIsOldButNotTheBudgetOrTheDepth) {
  play(
      "keep_ms=20 start budget=20 {=outer work=2 flush sleep=40 work=2 flush sleep=40 work=2 "
      "flush sleep=40 frame=1 work=1 } trigger");
  const Saved saved(files());
  EXPECT_THAT(saved.work_numbers(), Not(Contains(0)));
  EXPECT_THAT(saved.work_numbers(), Contains(6));
  EXPECT_EQ(saved.zones.back().depth, 1);
  EXPECT_FALSE(saved.zones.front().finished);
  EXPECT_EQ(saved.frame_sets.at(0).budget_ns, 20'000'000);
  EXPECT_THAT(warning_codes(saved), IsEmpty());
}

// Frames alone never leave the inlined path, where budgets are told again.
TEST_F(Ring, AQuietProgramKeepsItsBudgetToo) {
  play(
      "keep_ms=20 start budget=20 frame=1 flush sleep=40 frame=1 flush sleep=40 frame=1 flush "
      "trigger");
  const Saved saved(files());
  EXPECT_GT(saved.frames.at(0).index, 0);
  EXPECT_EQ(saved.frame_sets.at(0).budget_ns, 20'000'000);
}

TEST_F(Ring, KeepsTheLatestThatFitsItsMemory) {
  play("keep_bytes=262144 start work=50000 flush work=50000 flush trigger");
  ASSERT_THAT(files(), SizeIs(1));
  EXPECT_LE(fs::file_size(files()[0]), 262144);
  const std::vector<int> numbers = Saved(files()).work_numbers();
  ASSERT_GT(numbers.size(), 5000);
  EXPECT_EQ(numbers.back(), 99'999);
  EXPECT_EQ(numbers.back() - numbers.front() + 1, numbers.size());
}

TEST_F(Ring, SavesForWhatIsLate) {
  EXPECT_THAT(reasons_after("budget=20 start frame=20 frame=30"),
              ElementsAre(HasSubstr("'game' took 30 ms, over its budget of 20 ms")));
  EXPECT_THAT(reasons_after("start cycles=1112111"), ElementsAre(HasSubstr("'audio'")));
  EXPECT_THAT(reasons_after("start cycles=1 underrun"), ElementsAre(HasSubstr("'audio'")));
  EXPECT_THAT(reasons_after("slow_ms=5000 start action=1 action=6000"),
              ElementsAre(HasSubstr("'click'")));
  EXPECT_THAT(reasons_after("slow_ms=30 start hand_off=40"), Contains(HasSubstr("'tap'")));
  EXPECT_THAT(reasons_after("save_on=8 start work=1"), ElementsAre(HasSubstr("the end")));
}

TEST_F(Ring, DoesNotSaveForWhatIsExcused) {
  for (const char* steps :
       {"start frame=30", "save_on=0 start budget=1 frame=5 cycles=11121 underrun",
        "start cycles=3311", "start offline cycles=11121",
        "slow_ms=5 budget=1 start hold frame=5 cycles=11121 action=50 trigger release",
        "budget=1 hold hold start release frame=5 trigger"}) {
    play(steps);
    EXPECT_THAT(files(), IsEmpty()) << steps;
  }
  EXPECT_THAT(reasons_after("budget=1 hold start frame=9 release sleep=2 frame=5"),
              Contains(HasSubstr("took 5 ms")));
}

TEST_F(Ring, RestsAfterASaveButNotForACall) {
  const std::string steps = " after_ms=0 budget=1 start frame=5 finish frame=5 finish";
  play("rest_ms=600000" + steps);
  EXPECT_THAT(files(), SizeIs(1));
  play("rest_ms=600000" + steps + " trigger");
  EXPECT_THAT(files(), SizeIs(2));
  play("rest_ms=0" + steps);
  EXPECT_THAT(files(), SizeIs(2));
}

TEST_F(Ring, EachSaveHasItsWholeStretchAndTheOldestFilesGo) {
  play("max_files=2 start work=1 trigger finish work=1 trigger finish work=1 trigger finish");
  ASSERT_THAT(files(), SizeIs(2));
  EXPECT_THAT(Saved({files()[0]}).work_numbers(), ElementsAre(0, 1));
  EXPECT_THAT(Saved({files()[1]}).work_numbers(), ElementsAre(0, 1, 2));
  EXPECT_THAT(Saved(files()).work_numbers(), ElementsAre(0, 1, 2));
}

TEST_F(Ring, SavesFarApartTellWhatIsBetweenThem) {
  play("keep_bytes=262144 start work=1 trigger finish work=50000 flush trigger");
  ASSERT_THAT(files(), SizeIs(2));
  EXPECT_THAT(warning_codes(Saved(files())), ElementsAre("events_between_saves"));
}

TEST_F(Ring, SavesAtACrashAndDiesAsItWouldHave) {
  const std::vector<std::tuple<std::string, int, std::string>> crashes{
      {"start crash=fault", 128 + SIGSEGV, "SIGSEGV"},
      {"start crash=stack", 128 + SIGSEGV, "SIGSEGV"},
      {"start hold crash=abort", 128 + SIGABRT, "SIGABRT"},
      {"handler start crash=fault", 42, "SIGSEGV"}};
  for (const auto& [steps, status, cause] : crashes) {
    SCOPED_TRACE(steps);
    const RunResult result = play("save_on=4 callback " + steps, "plain_late");
    EXPECT_EQ(result.status, status);
    EXPECT_EQ(result.out, "start 0\n");
    const Saved saved(files());
    EXPECT_THAT(saved.reasons(), Contains(HasSubstr(cause)));
    EXPECT_THAT(zone_outline(saved), ElementsAre("doomed!"));
    EXPECT_THAT(warning_codes(saved), IsEmpty());
  }
  play("save_on=4 start crash=event", "plain_late");
  EXPECT_THAT(Saved(files()).reasons(), ElementsAre("a crash: SIGSEGV"));
  EXPECT_EQ(play("start crash=fault", "plain_late").status, 128 + SIGSEGV);
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Ring, EveryModuleComesOnWhicheverStarts) {
  for (const std::string& start : Words{"start", "call=plugin_start"}) {
    SCOPED_TRACE(start);
    play(load_ + " call=plugin_prepare call=plugin_work hold call=plugin_release " + start +
             " {=host call=plugin_work } unload nesting_thread=x trigger",
         "plain_late");
    const Saved saved(files());
    ASSERT_THAT(zone_outline(saved), Contains(".effect"));
    const auto effect = std::ranges::find(saved.zones, "effect", &MemorySink::Zone::name);
    EXPECT_EQ(saved.tracks[raw(effect->track)].name, "named by the plug-in");
    EXPECT_EQ(saved.sites[raw(effect->site)].group, "Effects");
    EXPECT_EQ(saved.frame_sets.at(0).budget_ns, 7'000'000);
  }
  play("start " + load_ + " call=plugin_work trigger", "plain_late");
  EXPECT_THAT(zone_outline(Saved(files())), ElementsAre("effect"));
}

TEST_F(Ring, AForkedChildHasARingOfItsOwn) {
  play("budget=1 start zone=parent fork zone=child frame=5", "plain_late");
  ASSERT_THAT(files(), SizeIs(1));
  const Saved saved(files());
  EXPECT_THAT(zone_outline(saved), ElementsAre("child"));
  EXPECT_THAT(saved.reasons(), ElementsAre(HasSubstr("took 5 ms")));
}

TEST_F(Ring, WithoutARingAllIsSpooledOrSent) {
  play("work=1 keep_ms=0 start work=2");
  EXPECT_THAT(Saved(files()).work_numbers(), ElementsAre(1, 2));

  const std::string capture = scratch_.file("sent.tickline");
  ChildProcess recorder({binary_path("bin/tickline"), "record", "--listen", "0", "-o", capture});
  const std::string address = recorder.wait_for_output("\n");
  EXPECT_EQ(run(late("keep_ms=0 connect=" + address + " start work=7")).out, "start 0\n");
  kill(recorder.pid(), SIGINT);
  EXPECT_THAT(recorder.wait().err, HasSubstr("7 zones"));
}

TEST_F(Ring, TheCommandNamesTheReason) {
  play("budget=20 start frame=2 frame=2 frame=30");
  const RunResult info = run_tickline({"info", files().at(0), "--json"});
  EXPECT_THAT(info.out, HasSubstr("over its budget of 20 ms"));
}

TEST_F(Ring, WhyPassesOverAnEarlierSavesTriggerWhoseFrameIsCutOff) {
  play(
      "keep_ms=500 budget=200 start boundary flush sleep=600 zone=a flush boundary finish zone=b "
      "flush trigger=now");
  ASSERT_THAT(files(), SizeIs(2));
  const std::string text = run_tickline({"why", files()[1]}).out;
  EXPECT_THAT(text, HasSubstr("asked: now"));
  EXPECT_THAT(text, Not(HasSubstr("Nothing more can be explained")));
}

TEST_F(Ring, RefusesBadOptionsAndASecondStart) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"folder=", "neither folder nor connect"},
      {"keep_ms=-1", "negative"},
      {"keep_bytes=1000", "keep_bytes"},
      {"max_files=0", "max_files"},
      {"save_on=64", "unknown bit"},
      {"connect=localhost:1", "a ring cannot connect"},
      {"size_bytes=8", "tl_start_defaults"},
      {"keep_ms=0 connect=nowhere", "HOST:PORT"}};
  for (const auto& [steps, cause] : faults) {
    const RunResult result = play(steps + " start work=1 trigger");
    EXPECT_EQ(result.out, "start 2\n");
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_THAT(files(), IsEmpty());
  }
  EXPECT_EQ(play("max_files=0 start max_files=1 start start allow trigger").out,
            "start 2\nstart 0\nstart 1\nallow 1\n");
  EXPECT_THAT(files(), SizeIs(1));
}

TEST_F(Ring, AFolderThatCannotBeWrittenIsToldOnce) {
  const RunResult result = play("folder=/dev/null/saves start trigger finish trigger say=on");
  EXPECT_EQ(result.out, "start 0\non\n");
  EXPECT_EQ(result.err,
            "tickline: cannot write to the folder of tl_start_recording: Not a directory\n");
}

}  // namespace
}  // namespace tickline::test
