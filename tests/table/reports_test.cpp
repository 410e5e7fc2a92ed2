#include <cmath>
#include <sstream>

#include "cli/recording/stat_table.hpp"
#include "cli/small_capture.hpp"
#include "table/game_capture.hpp"

namespace tickline::test {
namespace {

using Lines = std::vector<std::string>;

// Frame 70 of its 100 takes 40 ms.
class PlayedGame : public GameCapture {
 protected:
  PlayedGame() {
    play(70);
    play(1, 40);
    play(29);
    finish();
  }
};

TEST_F(PlayedGame, TopGivesMeansAndMaximaOfEachFramesTotal) {
  EXPECT_EQ(rows("top", {}, "", {"set", "frames", "first_frame", "last_frame", "frame_max_ns"}),
            Lines{"render 60 40 99 40000000"});
  EXPECT_EQ(rows("top", {}, "zones",
                 {"name", "kind", "role", "calls", "mean_ns", "min_ns", "max_ns", "self_mean_ns",
                  "self_max_ns", "worst_frame"}),
            (Lines{"frame zone work 1 10500000 10000000 40000000 4000000 4000000 70",
                   "solve zone work 2 5500000 5000000 35000000 5500000 35000000 70",
                   "rays time work 4 2000000 2000000 2000000 2000000 2000000 null",
                   "wait zone idle 1 1000000 1000000 1000000 1000000 1000000 40",
                   "think zone work 0.5 500000 0 1000000 500000 1000000 40"}));
  EXPECT_EQ(rows("top", {}, "counters", {"name", "mean", "min", "max"}),
            (Lines{"contacts 3 0 6", "spawned 10 10 10"}));
  EXPECT_EQ(rows("top", {"--frames", "..63"}, "memory",
                 {"name", "max", "pool", "capacity_bytes", "pool_share"}),
            (Lines{"heap 65536 pool 1048576 0.0625", "pool 1048576 null null null"}));
}

TEST_F(PlayedGame, TopChoosesFramesGroupsShapeAndOrder) {
  const Lines window{"set", "frames", "first_frame"};
  EXPECT_EQ(rows("top", {"--last", "0"}, "", window), Lines{"render 100 0"});
  EXPECT_EQ(rows("top", {"--from", "15ms", "--to", "700ms"}, "", window), Lines{"render 68 2"});
  EXPECT_EQ(rows("top", {"--set", "audio", "--last", "4"}, "", window), Lines{"audio 4 196"});
  EXPECT_EQ(rows("top", {"--group", "PHYS"}, "zones", {"name"}), (Lines{"solve", "rays"}));
  EXPECT_EQ(rows("top", {"--tree", "--sort", "name"}, "zones", {"name", "depth", "parent"}),
            (Lines{"frame 0 null", "solve 1 0", "wait 1 0", "rays 0 null", "think 0 null"}));
  for (const auto& [order, first] :
       {std::pair("calls", "rays"), {"exclusive", "solve"}, {"max", "frame"}}) {
    EXPECT_EQ(rows("top", {"--sort", order, "--limit", "1"}, "zones", {"name"}), Lines{first});
  }
  EXPECT_EQ(rows("top", {"--sort", "group"}, "zones", {"name"}),
            (Lines{"frame", "wait", "solve", "rays", "think"}));
  EXPECT_EQ(tickline("stats", {"--per-frame"}).out, tickline("top", {"--last", "0"}).out);
}

TEST_F(PlayedGame, StatsHasCountersRolesAndAGroupFilter) {
  EXPECT_EQ(
      rows("stats", {"--to", "40ms"}, "counters", {"name", "group", "mean", "min", "max"}),
      (Lines{"contacts Physics 3 0 6", "rays Physics 2000000 2000000 2000000",
             "heap AI 2560 1024 4096", "pool AI 1048576 1048576 1048576", "spawned AI 7.5 0 10"}));
  EXPECT_EQ(rows("stats", {"--group", "physics"}, "zones", {"name"}), Lines{"solve"});
  EXPECT_EQ(rows("stats", {"--filter", "con"}, "counters", {"name"}), Lines{"contacts"});
  const std::string text = tickline("stats").out;
  for (const char* part : {"wait [idle]", "contacts", "rays", "100 KiB"}) {
    EXPECT_TRUE(holds(text, part)) << part << " is not in " << text;
  }
}

TEST_F(PlayedGame, AGroupThatWasOffIsNamedOnlyWhereItMatters) {
  for (const char* command : {"stats", "top", "tree"}) {
    EXPECT_TRUE(holds(tickline(command).err, "warning: Group AI was off")) << command;
  }
  EXPECT_EQ(tickline("top", {"--group", "Physics"}).err, "");
  EXPECT_TRUE(holds(tickline("stats", {"--group", "Audit"}).err, "Group Audit was off"));
}

TEST_F(PlayedGame, TreeShowsOneFrameOrAnAggregate) {
  const Lines keys{"name", "count", "total_ns"};
  EXPECT_EQ(rows("tree", {"--frame", "70", "--min", "2ms"}, "nodes", keys),
            (Lines{"frame 1 40000000", "solve 2 35000000"}));
  EXPECT_EQ(rows("tree", {"--frames", "70..71", "--depth", "1"}, "nodes", keys),
            (Lines{"frame 1 25000000", "think 0.5 500000"}));
  EXPECT_EQ(rows("tree", {"--frames", "70..71", "--min", "600us", "--depth", "1"}, "nodes", keys),
            Lines{"frame 1 25000000"});
  EXPECT_EQ(rows("tree", {"--aggregate", "max", "--root", "solve"}, "nodes", keys),
            Lines{"solve 2 35000000"});
  EXPECT_EQ(rows("tree", {"--aggregate", "sum", "--to", "25ms", "--root", "solve"}, "nodes", keys),
            Lines{"solve 6 15000000"});
}

TEST_F(PlayedGame, TreeShowsSamplesAndPageFaults) {
  const Lines keys{"name", "kind", "count", "total_ns", "self_ns"};
  EXPECT_TRUE(holds(tickline("tree").out, "see --samples"));
  EXPECT_EQ(rows("tree", {"--samples", "--frame", "3"}, "nodes", keys),
            (Lines{"frame zone 1 1000000 0", "solve zone 1 1000000 0", "main function 1 1000000 0",
                   "integrate(float) function 1 1000000 1000000"}));
  EXPECT_EQ(rows("tree", {"--page-faults", "--no-zones", "--bottom-up"}, "nodes",
                 {"name", "kind", "count", "total_faults", "self_faults"}),
            (Lines{"grow function 100 300 300", "main function 100 300 300"}));
  EXPECT_EQ(rows("tree", {"--samples", "--callers", "integrate"}, "nodes", {"name"}),
            (Lines{"integrate(float)", "main", "solve", "frame"}));
}

TEST_F(GameCapture, WithoutZonesTreeShowsSamplesAndWithoutFramesTopCountsSeconds) {
  const StackId stack = writer->add_stack(kNoStack, writer->add_symbol({"spin\x1b[2J"}));
  for (const Nanos time_ms : {0, 2500})
    writer->add_stack_sample({TrackId{0}, time_ms * kMs, stack, kMs});
  finish();
  EXPECT_EQ(rows("tree", {}, "nodes", {"kind", "count"}), Lines{"function 2"});
  EXPECT_TRUE(holds(tickline("tree").out, "spin\\x1b[2J"));
  EXPECT_EQ(rows("top", {}, "", {"set", "frames"}), Lines{"null 2"});
  expect_refusal(tickline("tree", {"--last", "3"}), {"no frames"});
  expect_refusal(tickline("top", {"--hitches"}), {"no frames"});
}

TEST_F(GameCapture, TheCountersOfManyProcessesShareTheLimit) {
  for (int index = 0; index < 30; ++index) {
    const ProcessId process = writer->add_process({std::to_string(1000 + index), "device"});
    for (const char* name : {"retries", "uploads"}) {
      writer->add_plot_sample(
          writer->add_plot({process, name, "", PlotUnit::kNumber, PlotKind::kAccumulator}), kMs,
          std::int64_t{1});
    }
  }
  play(2);
  finish();
  const std::string text = tickline("stats", {"--limit", "7"}).out;
  for (const char* part : {"retries", "uploads", "contacts", "58 more rows of other processes"}) {
    EXPECT_TRUE(holds(text, part)) << part << " is not in " << text;
  }
  EXPECT_FALSE(holds(tickline("stats", {"--limit", "0"}).out, "more rows"));
}

TEST_F(PlayedGame, GroupsAreListedByCategoryAndSortOrder) {
  EXPECT_EQ(rows("groups", {}, "groups", {"name", "is_verbose", "is_enabled", "zones", "stats"}),
            (Lines{"Physics false true 1 2", "AI false true 1 3", "Audit true false 0 0"}));
}

TEST_F(PlayedGame, BadUsageNamesItsCause) {
  expect_refusal(tickline("tree", {"--frame", "100"}), {"no frame 100", "99"});
  expect_refusal(tickline("top", {"--frames", "9..3"}), {"--frames", "9..3"});
  expect_refusal(tickline("top", {"--set", "physics"}), {"physics"});
  expect_refusal(tickline("stats", {"--group", "Fysics"}), {"Fysics", "tickline groups"});
  expect_refusal(tickline("stats", {"--per-frame", "--by", "site"}), {"--by"});
  expect_refusal(tickline("tree", {"--min", "soon"}), {"--min", "soon"});
  expect_refusal(tickline("tree", {"--samples", "--aggregate", "max"}), {"samples"});
  expect_refusal(tickline("tree", {"--samples", "--root", "integ"}), {"integrate(float)"});
  expect_refusal(tickline("top", {"--budget", "1ms"}), {"--hitches"});
  expect_refusal(tickline("top", {"--hitches", "--tree"}), {"--tree"});
  expect_refusal(tickline("groups", {"--enable", "AI"}), {"not being recorded"});
  expect_refusal(run_tickline({"top", folder.file("absent")}), {"absent"});
  expect_refusal(run_tickline({"top", folder.file("no/folder"), "--hitches"}), {"no/folder"});
}

TEST_F(GameCapture, TheOverlayGetsTheTableOfItsProcess) {
  EXPECT_TRUE(cli::stat_table(path, 7).empty());
  play(64);
  std::string long_name;
  for (int i = 0; i < 40; ++i) long_name += "é";
  writer->add_plot({ProcessId{0}, long_name, "", {}, PlotKind::kMemory, "Audit", FrameSetId{0}});
  writer->commit();
  EXPECT_TRUE(cli::stat_table(path, 8).empty());
  Lines found;
  for (const tl_stat_row& row : cli::stat_table(path, 7)) {
    EXPECT_EQ(row.frames, 60U);
    std::ostringstream line;
    line << row.name << ' ' << row.group << ' ' << row.kind << ' ' << row.calls << ' '
         << std::llround(row.max) << ' ' << std::llround(row.capacity_bytes);
    found.push_back(line.str());
  }
  EXPECT_EQ(found, (Lines{"frame  0 1 10000000 0", "solve Physics 0 2 5000000 0",
                          "rays Physics 4 4 2000000 0", "wait  0 1 1000000 0",
                          "(ai)think AI 0 0.5 1000000 0", "contacts Physics 1 0 6 0",
                          "spawned AI 2 0 10 0", "heap AI 3 0 65536 1048576",
                          "pool AI 3 0 1048576 0", long_name.substr(0, 62) + " Audit 3 0 0 0"}));
}

}  // namespace
}  // namespace tickline::test
