// Attaching to real programs.

#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "record/recorder.hpp"
#include "ring/late.hpp"
#include "support/child_process.hpp"
#include "wire/attach.h"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// It records until the program has said the text.
struct Attached : MemorySink {
  Attached(const ChildProcess& program, const std::string& text, record::RecordOptions options = {})
      : Attached(program.pid(), std::move(options), [&] { program.wait_for_output(text); }) {}

  Attached(pid_t pid, record::RecordOptions options, const std::function<void()>& wait) {
    options.attach = {pid};
    options.on_progress = [&](const record::RecordProgress&) {
      wait();
      raise(SIGINT);
    };
    result = record::Recorder(options).run(*this);
  }

  record::RecordResult result;
};

class Attach : public testing::Test {
 protected:
  Words recorder(pid_t pid, Words more = {}) const {
    more.insert(more.begin(), {binary_path("bin/tickline"), "record", "--attach",
                               std::to_string(pid), "-o", capture_, "--force"});
    return more;
  }

  std::string refusal(pid_t pid) const {
    const RunResult result = run(recorder(pid));
    EXPECT_EQ(result.status, 2);
    return result.err;
  }

  const TempFolder scratch_;
  const std::string capture_ = scratch_.file("attached.tickline");
};

std::size_t count_entries(pid_t pid, const std::string& folder) {
  const fs::directory_iterator entries("/proc/" + std::to_string(pid) + "/" + folder);
  return std::distance(begin(entries), end(entries));
}

TEST_F(Attach, ZonesThatCrossTheEdgesGetNoWrongPlace) {
  const ChildProcess program(
      late("allow enter=before {=before_too say=ready until_on zone=a } leave "
           "{=stays enter=ends_between nest say=first until_off leave enter=begins_between "
           "say=between until_on nest leave zone=b } {=c zone=d } say=second await=never"));
  program.wait_for_output("ready");
  const Words first = zone_outline(Attached(program, "first"));
  EXPECT_THAT(Words(first.begin(), first.begin() + 5),
              ElementsAre("a", "stays!", ".ends_between!", "..1", "...2"));

  program.wait_for_output("between");
  const Attached second(program, "second");
  const Words zones = zone_outline(second);
  ASSERT_EQ(zones.size(), 105);
  EXPECT_THAT(Words(zones.begin(), zones.begin() + 4), ElementsAre("1", ".2", "..3", "...4"));
  EXPECT_THAT(Words(zones.end() - 3, zones.end()), ElementsAre("b", "c", ".d"));
  EXPECT_THAT(warning_codes(second), IsEmpty());
}

// The thread's chunk has room and its sites are known, so only being told keeps it from writing on.
TEST_F(Attach, AThreadThatSleptBetweenTwoRecordingsIsInTheSecond) {
  const std::string go = scratch_.file("go");
  const ChildProcess program(
      late("allow until_on nest say=first await=" + go + " nest say=second await=never"));
  program.wait_for_output("allow 0");
  EXPECT_EQ(Attached(program, "first").zones.size(), 102);
  const Attached second(program.pid(), {}, [&] {
    const std::ofstream file(go);
    program.wait_for_output("second");
  });
  EXPECT_EQ(second.zones.size(), 102);
}

TEST_F(Attach, EachRecordingKnowsWhatWasSetBeforeIt) {
  const ChildProcess program(late(
      "name=render budget=20 allow groups groups until_on groups frame=1 free say=first until_off "
      "name=again budget=30 groups hold say=between until_on groups frame=1 say=second "
      "await=never"));
  program.wait_for_output("allow 0");
  using Setting = record::GroupRule::Setting;
  const Attached first(program, "first", {.group_rules = {{Setting::kOn, "Detail"}}});
  EXPECT_THAT(zone_outline(first), ElementsAre("physics", ".detail"));
  EXPECT_EQ(first.tracks.at(0).name, "render");
  EXPECT_EQ(first.frame_sets.at(0).budget_ns, 20'000'000);
  EXPECT_EQ(first.samples.at(0).value, Number(std::int64_t{3}));
  EXPECT_THAT(warning_codes(first), ElementsAre("began_earlier"));

  program.wait_for_output("between");
  const Attached second(program, "second");
  EXPECT_THAT(zone_outline(second), ElementsAre("physics"));
  EXPECT_FALSE(second.groups.at("Detail").is_enabled);
  EXPECT_EQ(second.tracks.at(0).name, "again");
  EXPECT_EQ(second.frame_sets.at(0).budget_ns, 30'000'000);
  EXPECT_EQ(second.samples.at(0).value, Number(std::int64_t{5}));
  EXPECT_THAT(second.messages.at(0).text, HasSubstr("held"));
}

TEST_F(Attach, ManyTimesToBusyThreads) {
  const ChildProcess program(
      late("nesting_thread=one nesting_thread=two short_threads allow await=never"));
  program.wait_for_output("allow 0");
  std::size_t zone_count = 0;
  for (int round = 0; round < 30 || zone_count < 1000; ++round) {
    const Attached attached(program.pid(),
                            {.lossless = round % 2 == 0, .kernel = {.context_switches = false}},
                            [&] { usleep(1000 * (round % 10)); });
    ASSERT_THAT(warning_codes(attached), IsEmpty());
    zone_count += attached.zones.size();
    for (const MemorySink::Zone& zone : attached.zones) {
      const int level = std::stoi(zone.name);
      if (zone.parent < 0) continue;
      ASSERT_EQ(std::stoi(attached.zones[zone.parent].name), level - 1);
    }
  }
}

TEST_F(Attach, TakesContextSwitchesOfThreadsThatRunAlready) {
  const ChildProcess program(late("nesting_thread=one allow until_on sleep=200 say=done await=x"));
  program.wait_for_output("allow 0");
  const Attached attached(program, "done");
  if (attached.result.why_no_switches) GTEST_SKIP() << *attached.result.why_no_switches;
  EXPECT_TRUE(std::ranges::any_of(attached.thread_slices, [&](const ThreadSlice& slice) {
    return slice.state != ThreadState::kRunning && attached.tracks[raw(slice.track)].name == "one";
  }));
}

TEST_F(Attach, TheProgramRunsOnAfterCtrlCAKillAndADuration) {
  ChildProcess program(
      late("say=ready until_on work=3 say=1 until_off say=2 until_on say=3 until_off say=4 "
           "await=" +
           scratch_.file("go") + " until_on work=5"),
      {.environment = {"TICKLINE_ALLOW_ATTACH=1"}});
  program.wait_for_output("ready");
  ChildProcess interrupted(recorder(program.pid()));
  program.wait_for_output("1");
  EXPECT_THAT(refusal(program.pid()),
              HasSubstr("being recorded already, by process " + std::to_string(interrupted.pid())));
  kill(interrupted.pid(), SIGINT);
  const RunResult first = interrupted.wait();
  EXPECT_EQ(first.status, 0);
  EXPECT_THAT(first.err, HasSubstr("3 zones"));

  program.wait_for_output("2");
  ChildProcess killed(recorder(program.pid(), {"--lossless"}));
  program.wait_for_output("3");
  kill(killed.pid(), SIGKILL);
  killed.wait();
  program.wait_for_output("4");
  EXPECT_EQ(run(recorder(program.pid(), {"--duration", "20ms"})).status, 0);

  const std::ofstream go(scratch_.file("go"));
  const RunResult last = run(recorder(program.pid()));
  EXPECT_THAT(last.err, HasSubstr("the program has ended"));
  EXPECT_THAT(last.err, HasSubstr("5 zones"));
  EXPECT_EQ(program.wait().status, 0);
}

TEST_F(Attach, AProgramThatWaitsForAKilledRecorderGoesOn) {
  const std::string go = scratch_.file("go");
  const ChildProcess program(late("allow until_on say=on await=" + go +
                                  " work=200000 say=done until_off say=off until_on work=5"),
                             {.environment = {"TICKLINE_BUFFER=256KiB"}});
  program.wait_for_output("allow 0");
  ChildProcess killed(recorder(program.pid(), {"--lossless"}));
  program.wait_for_output("on");
  kill(killed.pid(), SIGSTOP);
  const std::ofstream file(go);
  usleep(50'000);  // Mostly long enough to fill the buffer.
  kill(killed.pid(), SIGKILL);
  killed.wait();
  program.wait_for_output("off");
  EXPECT_THAT(run(recorder(program.pid())).err, HasSubstr(" 5 zones"));
}

TEST_F(Attach, WorksAsAFlightRecorder) {
  const ChildProcess program(
      late("budget=20 hold allow until_on frame=40 release sleep=2 frame=1 frame=30 enter=open "
           "say=done await=never"));
  program.wait_for_output("allow 0");
  ChildProcess keeping(recorder(program.pid(), {"--keep", "10s"}));
  program.wait_for_output("done");
  kill(keeping.pid(), SIGINT);
  EXPECT_EQ(keeping.wait().status, 0);
  const std::string info = run_tickline({"info", capture_}).out;
  EXPECT_THAT(info, HasSubstr("took 30 ms, over its budget of 20 ms"));
  EXPECT_THAT(info, Not(HasSubstr("took 40 ms")));
  EXPECT_THAT(info, Not(HasSubstr("ended")));
}

TEST_F(Attach, ThePreloadedLibraryComesOnToo) {
  const std::string library = binary_path("lib/tickline/libtickline_auto.so");
  if (!fs::exists(library)) GTEST_SKIP() << "the library is not built";
  const ChildProcess program(
      late("allow until_on {=outer sleep=2 } say=done await=never", "plain_late"),
      {.environment = {"LD_PRELOAD=" + library, "TICKLINE_AUTO=on"}});
  program.wait_for_output("allow 0");
  EXPECT_THAT(zone_outline(Attached(program, "done")), testing::Contains(".sleep"));
}

TEST_F(Attach, AForkedChildMustAllowItItself) {
  const std::string go = scratch_.file("go");
  const ChildProcess parent(late(
      "name=first allow fork pid await=" + go + " allow say=ready until_on groups", "plain_late"));
  const std::string out = parent.wait_for_output("pid ");
  const pid_t child = std::stoi(out.substr(out.find("pid ") + 4));
  EXPECT_THAT(refusal(child), HasSubstr("forked child"));
  const std::ofstream file(go);
  parent.wait_for_output("ready");
  EXPECT_THAT(run(recorder(child)).err, HasSubstr("1 zone,"));
}

TEST_F(Attach, AProgramThatDidNotAllowItHasNoThreadAndNoSocket) {
  const ChildProcess program(late("name=main budget=5 groups say=ready await=never", "plain_late"));
  program.wait_for_output("ready");
  EXPECT_EQ(count_entries(program.pid(), "task"), 1);
  for (const auto& entry :
       fs::directory_iterator("/proc/" + std::to_string(program.pid()) + "/fd")) {
    if (std::stoi(entry.path().filename()) > STDERR_FILENO) {
      EXPECT_THAT(fs::read_symlink(entry).string(), Not(HasSubstr("socket:")));
    }
  }
  EXPECT_THAT(refusal(program.pid()), HasSubstr("it has not allowed that"));
  EXPECT_FALSE(fs::exists(capture_));
}

TEST_F(Attach, SaysWhyItCannot) {
  ChildProcess ended(late("allow"));
  ended.wait();
  EXPECT_THAT(refusal(ended.pid()), HasSubstr("it has ended"));
  const pid_t gone = std::numeric_limits<pid_t>::max();
  EXPECT_THAT(refusal(gone), HasSubstr("there is no such process"));

  const ChildProcess ring(late("folder=" + scratch_.file("saves") + " start await=never"));
  ring.wait_for_output("start 0");
  EXPECT_THAT(refusal(ring.pid()), HasSubstr("being recorded already: it has a ring"));

  const ChildProcess launcher({binary_path("bin/tickline"), "record", "-o",
                               scratch_.file("launched.tickline"), "--", late("")[0], "allow",
                               "pid", "await=never"});
  const std::string out = launcher.wait_for_output("pid ");
  EXPECT_THAT(out, HasSubstr("allow 1"));
  EXPECT_THAT(refusal(std::stoi(out.substr(out.find("pid ") + 4))),
              HasSubstr("by the tickline that started it"));

  const ChildProcess stopped(late("allow await=never"));
  stopped.wait_for_output("allow 0");
  kill(stopped.pid(), SIGSTOP);
  siginfo_t info{};
  waitid(P_PID, stopped.pid(), &info, WSTOPPED);
  EXPECT_THAT(refusal(stopped.pid()), HasSubstr("it is stopped"));

  EXPECT_THAT(run(recorder(0)).err, HasSubstr("the id of a process"));
  EXPECT_THAT(run(recorder(gone, {"--", "true"})).err, HasSubstr("takes no COMMAND"));
  EXPECT_THAT(run_tickline({"record", "--duration", "1s", "--", "true"}).err,
              HasSubstr("needs --attach"));
}

TEST_F(Attach, BothSidesTurnAnotherUserAway) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can start a program as another user";
  const ChildProcess program(late("allow user=65534 say=ready await=never", "plain_late"));
  program.wait_for_output("ready");
  EXPECT_THAT(refusal(program.pid()), HasSubstr("belongs to another user (uid 65534)"));

  const FileDescriptor caller(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  const std::string name = TL_ATTACH_SOCKET_PREFIX + std::to_string(program.pid());
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(address.sun_path + 1, name.size());
  ASSERT_EQ(connect(caller.get(), reinterpret_cast<const sockaddr*>(&address),
                    offsetof(sockaddr_un, sun_path) + 1 + name.size()),
            0);
  TlAttachAnswer answer{};
  ASSERT_EQ(recv(caller.get(), &answer, sizeof answer, 0), sizeof answer);
  EXPECT_EQ(answer.verdict, kTlAttachOtherUser);
  EXPECT_EQ(recv(caller.get(), &answer, sizeof answer, 0), 0);
}

}  // namespace
}  // namespace tickline::test
