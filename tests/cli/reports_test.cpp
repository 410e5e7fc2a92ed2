#include <gmock/gmock.h>

#include "cli/small_capture.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Reports = SmallCapture;

TEST_F(Reports, InfoCountsTheWholeOrARange) {
  const std::vector<std::string> keys{"format_version", "complete",         "duration_ns",
                                      "zones",          "unfinished_zones", "spans",
                                      "messages",       "dropped_events"};
  EXPECT_EQ(values("info", {}, keys), "1 true 215000 7 1 0 1 4");
  EXPECT_EQ(values("info", {"--from", "100us", "--to", "200us"}, keys), "1 true 100000 2 0 0 1 0");
  EXPECT_THAT(rows("info", {}, "warnings", {"code", "count"}),
              ElementsAre("dropped_events 4", "unfinished_zones 1"));
  EXPECT_THAT(tickline("info").out, HasSubstr("Zones     7, and 1 unfinished\n"));
}

TEST_F(Reports, StatsPrintsATableAndWarnsOnStderr) {
  const RunResult result = tickline("stats");
  EXPECT_EQ(
      result.out,
      "zone            count    total     self  self %      min      p50      p99      max\n"
      "frame               2   160 us  80.0 us   46.5%  60.0 us  60.0 us   100 us   100 us\n"
      "(game)load %s       3  67.0 us  67.0 us   39.0%  7.00 us  10.1 us  50.0 us  50.0 us\n"
      "(game/ai)think      2  25.0 us  25.0 us   14.5%  5.00 us  5.00 us  20.0 us  20.0 us\n");
  EXPECT_THAT(result.err, HasSubstr("[dropped_events: 4]"));
  EXPECT_THAT(tickline("stats", {"--thread", "main"}).err, Not(HasSubstr("dropped")));
}

TEST_F(Reports, StatsGroups) {
  EXPECT_THAT(rows("stats", {"--limit", "1"}, "zones",
                   {"name", "path", "group", "count", "total_ns", "self_ns", "min_ns", "max_ns",
                    "p50_ns", "p99_ns"}),
              ElementsAre("frame   2 160000 80000 60000 100000 60000 100000"));
  EXPECT_THAT(
      rows("stats", {"--by", "site", "--path", "game/ai"}, "zones", {"file", "line", "function"}),
      ElementsAre("src/ai.cpp 12 plan", "src/ai.cpp 30 plan"));
  EXPECT_THAT(rows("stats", {"--by=path"}, "zones", {"path", "count"}),
              ElementsAre(" 2", "game 3", "game/ai 2"));
  EXPECT_THAT(
      rows("stats", {"--by", "label", "--filter", "LOAD*wav"}, "zones", {"label", "total_ns"}),
      ElementsAre("load a.wav 57000"));
  EXPECT_THAT(rows("stats", {"--by", "thread", "--filter", "load"}, "zones", {"thread", "count"}),
              ElementsAre("main 2", "worker 1"));
}

TEST_F(Reports, StatsSortsAndSelects) {
  EXPECT_EQ(rows("stats", {"--sort", "calls"}, "zones", {"name"}),
            rows("stats", {"--sort", "count"}, "zones", {"name"}));
  EXPECT_THAT(rows("stats", {"--sort", "count"}, "zones", {"name"}),
              ElementsAre("load %s", "frame", "think"));
  EXPECT_THAT(rows("stats", {"--path", "game"}, "zones", {"name"}),
              ElementsAre("load %s", "think"));
  EXPECT_THAT(rows("stats", {"--path", "gam"}, "zones", {"name"}), ElementsAre());
  EXPECT_THAT(rows("stats", {"--thread", "8"}, "zones", {"total_ns"}), ElementsAre("7000"));
  // A zone belongs, unclipped, to the range that holds its start.
  EXPECT_THAT(rows("stats", {"--from", "40us", "--to", "50000"}, "zones", {"total_ns"}),
              ElementsAre("50000"));
  EXPECT_THAT(tickline("stats", {"--limit", "1"}).out, HasSubstr("2 more rows"));
  EXPECT_EQ(tickline("stats", {"--from", "1s"}).out,
            "No zones match: the capture ends at 215 us.\n");
}

TEST_F(Reports, TreeHasEveryShape) {
  const auto nodes = [&](std::vector<std::string> options) {
    return rows("tree", std::move(options), "nodes", {"depth", "name", "count", "weight_ns"});
  };
  EXPECT_THAT(nodes({}), ElementsAre("0 frame 2 160000", "1 load %s 2 60000", "1 think 2 25000",
                                     "0 load %s 1 7000"));
  EXPECT_THAT(nodes({"--limit", "1"}), ElementsAre("0 frame 2 160000"));
  EXPECT_THAT(nodes({"--hot-path"}), ElementsAre("0 frame 2 160000", "1 load %s 2 60000"));
  EXPECT_THAT(nodes({"--bottom-up", "--min", "20%"}),
              ElementsAre("0 frame 2 80000", "0 load %s 3 67000", "1 frame 2 60000"));
  EXPECT_THAT(nodes({"--callers", "(game)load %s"}),
              ElementsAre("0 load %s 3 67000", "1 frame 2 60000"));
  EXPECT_THAT(nodes({"--callees", "frame", "--depth", "1"}), ElementsAre("0 frame 2 160000"));
  EXPECT_EQ(tickline("tree", {"--from", "200us"}).out,
            " share    total     self  count  zone\n"
            "100.0%        -        -      -  frame\n"
            "100.0%  5.00 us  5.00 us      1    (game/ai)think\n"
            "A zone without figures never ended, or began before the range.\n");
}

TEST_F(Reports, BadUsageNamesItsCause) {
  expect_refusal(tickline("stats", {"--from", "soon"}), {"--from", "'soon'", "16.6ms"});
  expect_refusal(tickline("stats", {"--from", "2s", "--to", "1s"}), {"later than --to"});
  expect_refusal(tickline("stats", {"--by", "colour"}), {"--by", "name, site, path"});
  expect_refusal(tickline("stats", {"--limit", "-1"}), {"--limit"});
  expect_refusal(tickline("stats", {"--limit"}), {"--limit"});
  expect_refusal(tickline("stats", {"--filter=", "x"}), {"no value"});
  expect_refusal(tickline("stats", {"--fast"}), {"unknown option --fast"});
  expect_refusal(tickline("stats", {"extra"}), {"'extra'"});
  expect_refusal(tickline("stats", {"--thread", "[a,b]"}), {"no thread matches '[a,b]'"});
  expect_refusal(tickline("tree", {"--callers", "THINK"}), {"did you mean 'think'"});
  expect_refusal(tickline("tree", {"--callers", "think", "--bottom-up"}), {"only one"});
  expect_refusal(run_tickline({"stats"}), {"FILE is missing"});
  expect_refusal(run_tickline({"statz"}), {"'statz'"});
}

TEST_F(Reports, EveryCommandHasHelpWithExamples) {
  for (const std::string command : {"record", "import", "info", "stats", "tree"}) {
    const RunResult result = run_tickline({command, "--help"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, HasSubstr("Examples:\n  tickline " + command));
    EXPECT_THAT(run_tickline({"--help"}).out, HasSubstr("\n  " + command + " "));
  }
}

TEST_F(Reports, TheStockShellReadsThePublicTables) {
  EXPECT_EQ(run({"sqlite3", "-readonly", path,
                 "SELECT name, count, total_ns, self_ns FROM site_stats ORDER BY name;"
                 "SELECT name, frame_index, start_ns, duration_ns FROM frames;"
                 "SELECT time_ns, text FROM messages; SELECT reason, start_ns FROM gaps;"
                 "PRAGMA journal_mode; PRAGMA integrity_check"})
                .out,
            "frame|2|160000|80000\nload %s|3|67000|67000\nthink|2|25000|25000\n"
            "render|0|0|100000\n105000|it's late\noverflow|60000\ndelete\nok\n");
}

TEST_F(Reports, ANameCannotCommandTheTerminal) {
  path =
      folder.write("evil.json", R"([{"ph":"X","ts":0,"dur":1,"name":"\u001b[2J\u009b"},)"
                                R"({"ph":"M","name":"thread_name","args":{"name":"\u001b[H"}}])");
  for (const char* command : {"info", "stats", "tree"}) {
    const std::string text = tickline(command).out + tickline(command, {"--json"}).out;
    EXPECT_THAT(text, HasSubstr("\\x1b["));
    EXPECT_EQ(text.find_first_of("\x1b\x9b"), std::string::npos) << command;
  }
}

}  // namespace
}  // namespace tickline::test
