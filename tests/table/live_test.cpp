// `top` and `groups` while a capture is recorded.

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "cli/small_capture.hpp"
#include "support/paths.hpp"
#include "table/game_capture.hpp"
#include "table/on_terminal.hpp"

namespace tickline::test {
namespace {

using Lines = std::vector<std::string>;
using LiveGame = GameCapture;

#define ASSERT_SHOWS(screen, ...) ASSERT_TRUE((screen).shows(__VA_ARGS__)) << (screen).picture()

// It ends once its group Audit has been switched on and off again.
Lines record_switched_program(const std::string& path) {
  return {binary_path("bin/tickline"),
          "record",
          "-o",
          path,
          "--",
          binary_path("test_programs/threaded_stats"),
          "switched from outside"};
}

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

TEST_F(LiveGame, TheScreenFollowsTheRecordingAndAnswersToKeys) {
  play(10);
  OnTerminal top({"top", path});
  ASSERT_SHOWS(top, "render: 10 frames (0..9)");
  EXPECT_TRUE(holds(top.picture(), ": recording |"));
  play(90);
  ASSERT_SHOWS(top, "render: 60 frames (40..99)");

  top.type("t");
  ASSERT_SHOWS(top, "\n  solve");
  top.type("---");
  ASSERT_SHOWS(top, "tree of depth 1", "solve");
  top.type("tc");
  ASSERT_SHOWS(top, "flat, by calls");
  EXPECT_LT(top.picture().find("rays"), top.picture().find("solve"));
  top.type("\x1b[C");
  ASSERT_SHOWS(top, "[Physics]", "think");
  top.type("\x1b[D");
  ASSERT_SHOWS(top, "think");
  top.type("?");
  ASSERT_SHOWS(top, "The next frame set");
  top.type("?f");
  ASSERT_SHOWS(top, "audio: 60 frames");
  top.type("f");
  ASSERT_SHOWS(top, "render: 60 frames");

  top.type("p");
  ASSERT_SHOWS(top, "paused");
  play(1, 50);
  top.type("h");
  ASSERT_SHOWS(top, "frame 100 at 1.00 s took 50.0 ms");
  top.type("h");
  ASSERT_SHOWS(top, "(40..99)");
  top.type("p");
  ASSERT_SHOWS(top, "(41..100)");

  finish();
  ASSERT_SHOWS(top, "the recording has ended");
  EXPECT_FALSE(top.is_as_usual());
  top.type("q");
  EXPECT_EQ(top.process().wait().status, 0);
  EXPECT_TRUE(top.is_as_usual());
}

TEST_F(LiveGame, TheScreenFitsANarrowTerminalAndScrolls) {
  play(10);
  finish();
  OnTerminal top({"top", path});
  ASSERT_SHOWS(top, "excl max");
  top.resize(40, 10);
  ASSERT_SHOWS(top, "incl avg", "excl max");
  const Lines lines = lines_of(top.picture());
  EXPECT_EQ(lines.size(), 10U);
  for (const std::string& line : lines) {
    EXPECT_LE(std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; }), 40);
  }
  EXPECT_FALSE(holds(top.picture(), "heap"));
  top.type("\x1b[F");
  ASSERT_SHOWS(top, "heap");
  top.resize(1, 1);
  top.type("gtq");
  EXPECT_EQ(top.process().wait().status, 0);
}

TEST_F(LiveGame, TheTerminalIsGivenBackOnSignals) {
  play(10);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    OnTerminal top({"top", path});
    ASSERT_SHOWS(top, "solve");
    const pid_t pid = top.process().pid();
    kill(pid, SIGTSTP);
    int status = 0;
    waitpid(pid, &status, WUNTRACED);
    EXPECT_TRUE(WIFSTOPPED(status) && top.is_as_usual());
    const std::size_t written = top.output().size();
    kill(pid, SIGCONT);
    EXPECT_TRUE(eventually([&] { return holds(top.output().substr(written), "q quit"); }));
    EXPECT_FALSE(top.is_as_usual());
    kill(pid, number);
    EXPECT_EQ(top.process().wait().status, 128 + number);
    EXPECT_TRUE(top.is_as_usual());
  }
}

TEST_F(LiveGame, HitchesAreLoggedOnceAsTheyHappenAndThenTotals) {
  play(40);
  play(1, 50);
  ChildProcess log({binary_path("bin/tickline"), "top", path, "--hitches", "--json"});
  log.wait_for_output("\"index\":40");
  play(19);
  play(1, 30);  // 190 ms after the one before.
  play(20);
  play(1, 20);  // Not over the budget.
  play(1, 70);
  log.wait_for_output("\"index\":82");
  finish();
  const RunResult result = log.wait();
  EXPECT_EQ(result.status, 0);
  EXPECT_TRUE(holds(result.err, "the recording has ended")) << result.err;

  const Lines lines = lines_of(result.out);
  ASSERT_EQ(lines.size(), 4U) << result.out;
  const Lines keys{"index", "duration_ns", "budget_ns", "separate"};
  EXPECT_EQ(json_rows(lines[0], "", keys), Lines{"40 50000000 20000000 true"});
  EXPECT_EQ(json_rows(lines[0], "nodes", {"name", "total_ns"}),
            (Lines{"frame 50000000", "solve 45000000"}));
  EXPECT_EQ(json_rows(lines[1], "", keys), Lines{"60 30000000 20000000 false"});
  EXPECT_EQ(json_rows(lines[2], "", keys), Lines{"82 70000000 20000000 true"});
  EXPECT_TRUE(holds(lines[3], R"("frames":83,)")) << lines[3];
  EXPECT_TRUE(holds(lines[3], R"("hitches":{"count":3,"total_ns":150000000,)")) << lines[3];
  EXPECT_TRUE(holds(lines[3], R"("separate_hitches":{"count":2,"total_ns":120000000,)"))
      << lines[3];
  EXPECT_EQ(tickline("top", {"--hitches", "--json"}).out, result.out);
}

TEST_F(LiveGame, StoppingTheHitchLogGivesTheTotals) {
  play(2);
  play(1, 15);
  ChildProcess log({binary_path("bin/tickline"), "top", path, "--hitches", "--budget", "12ms",
                    "--depth", "1", "--min", "1ms"});
  log.wait_for_output("frame 2 at 20.0 ms took 15.0 ms");
  kill(log.pid(), SIGINT);
  const RunResult result = log.wait();
  EXPECT_EQ(result.status, 0);
  EXPECT_TRUE(holds(result.out, "(ai)think") && !holds(result.out, "solve")) << result.out;
  EXPECT_TRUE(holds(result.out, "render: 1 hitch in 3 frames")) << result.out;
}

TEST(Recording, TopWaitsForItAndSwitchesAGroupInTheProgram) {
  const TempFolder folder;
  const std::string path = folder.file("switched.tickline");
  OnTerminal top({"top", path});
  ASSERT_TRUE(eventually([&] { return holds(top.output(), "waiting for it to be recorded"); }));
  ChildProcess recorder(record_switched_program(path));
  ASSERT_SHOWS(top, "Audit (off)");
  top.type("g");
  ASSERT_SHOWS(top, "[Audit (off)]");
  top.type(" ");
  recorder.wait_for_output("on\n");
  ASSERT_SHOWS(top, "[Audit]");
  top.type(" ");
  EXPECT_EQ(recorder.wait().status, 0);
  ASSERT_SHOWS(top, "the recording has ended");
  top.type(" ");
  ASSERT_SHOWS(top, "is not being recorded");
}

TEST(Recording, TopSaysThatAKilledRecorderWasCutOff) {
  const TempFolder folder;
  const std::string path = folder.file("killed.tickline");
  ChildProcess recorder(record_switched_program(path));
  OnTerminal top({"top", path});
  ASSERT_SHOWS(top, "Audit (off)");
  kill(recorder.pid(), SIGKILL);
  ASSERT_SHOWS(top, "the recording was cut off");
}

TEST(Recording, GroupsSwitchesThemAndListsTheResult) {
  const TempFolder folder;
  const std::string path = folder.file("switched.tickline");
  ChildProcess recorder(record_switched_program(path));
  const auto groups = [&](Lines options) {
    options.insert(options.begin(), {"groups", path, "--json"});
    return run_tickline(options);
  };
  const auto states = [&](const Lines& options) {
    return json_rows(groups(options).out, "groups", {"name", "is_enabled"});
  };
  ASSERT_TRUE(eventually([&] { return holds(groups({}).out, "Audit"); }));
  EXPECT_EQ(states({}), (Lines{"Audit false", "Drawing true", "Physics true"}));
  expect_refusal(groups({"--enable", "Audits"}), {"Audits"});
  EXPECT_EQ(states({"--enable", "audit", "--disable", "all"}),
            (Lines{"Audit true", "Drawing false", "Physics false"}));
  recorder.wait_for_output("on\n");
  EXPECT_EQ(groups({"--reset", "all"}).status, 0);
  EXPECT_EQ(recorder.wait().status, 0);
  EXPECT_EQ(json_rows(run_tickline({"stats", path, "--json"}).out, "zones", {"name"}),
            Lines{"audit"});
}

}  // namespace
}  // namespace tickline::test
