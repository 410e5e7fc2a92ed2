#include <filesystem>

#include "support/paths.hpp"
#include "why/scene.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class WhyReport : public Scene {
 protected:
  // Frames of 1 ms. 10 and 30 are late for `a`, and 20 for `b`.
  void play_three_hitches() {
    for (int index = 0; index < 40; ++index) {
      frame([&] {
        main.zone("a", index == 10 ? 3500 : index == 30 ? 4500 : 500);
        main.zone("b", index == 20 ? 5500 : 500);
      });
    }
  }

  void expect_refused(const Words& options, const std::string& reason) {
    const RunResult result = tickline("why", options);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(reason));
  }
};

TEST_F(WhyReport, ExplainsTheWorstHitchAndGroupsAll) {
  play_three_hitches();
  const Json answer = ask("why");
  EXPECT_EQ(answer["index"], 20);
  EXPECT_THAT(pick(answer["groups"], {"kind", "name", "count", "excess_ns", "hitches/0/index"}),
              ElementsAre("zone a 2 7000000 30", "zone b 1 5000000 20"));
  EXPECT_EQ(ask("why", {"--from", "30ms"})["index"], 30);
  EXPECT_THAT(tickline("why", {"--limit", "2"}).out, HasSubstr("The worst 2 of 3 hitches"));
}

TEST_F(WhyReport, TheWorstIsTheFurthestOverItsOwnBudget) {
  play_three_hitches();
  writer->set_frame_budget(set, 5'900'000);
  const FrameSetId audio = writer->add_frame_set({process, "audio", "", 100'000});
  writer->add_frame({audio, 0, 0, 50'000});
  writer->add_frame({audio, 1, 1'000'000, 400'000});
  EXPECT_EQ(ask("why")["set"], "audio");
  EXPECT_EQ(ask("why", {"--set", "render"})["hitch_count"], 1);
  EXPECT_EQ(ask("why", {"--set-id", "1", "--index", "0"})["duration_ns"], 50'000);
}

TEST_F(WhyReport, ChoosesAFrameByIndexOrTime) {
  play_three_hitches();
  EXPECT_THAT(causes({"--set", "render", "--index", "10"}), ElementsAre("zone a 3000"));
  EXPECT_EQ(ask("why", {"--at", "13999999"})["index"], 10);
  EXPECT_EQ(ask("why", {"--at", "14ms"})["index"], 11);
  EXPECT_THAT(causes({"--index", "11"}), IsEmpty());
  EXPECT_FALSE(ask("why", {"--index", "11"}).contains("groups"));
}

TEST_F(WhyReport, SaysSoIfNothingIsLate) {
  play_three_hitches();
  const RunResult result = tickline("why", {"--budget", "6ms"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "No hitches: 40 frames are within budget.\n");
  const Json answer = ask("why", {"--budget", "6ms"});
  EXPECT_EQ(answer.at("causes"), Json::array());
  EXPECT_EQ(answer.at("groups"), Json::array());
}

TEST_F(WhyReport, SaysSoIfEveryFrameIsLate) {
  play_three_hitches();
  EXPECT_THAT(tickline("why", {"--budget", "900us"}).out, HasSubstr("over the budget too"));
  EXPECT_THAT(pick(ask("why", {"--budget", "900us"})["groups"], {"title", "count"}),
              ElementsAre("zone a 2", "zone b 1", "no longer than typical 37"));
}

TEST_F(WhyReport, ALoneFrameHasNoCauses) {
  frame([&] { main.zone("a", 100); });
  EXPECT_THAT(tickline("why", {"--budget", "1us"}).out, HasSubstr("no other to compare"));
}

TEST_F(WhyReport, RefusesWhatNamesNoFrame) {
  play_three_hitches();
  next_index = 45;
  frame([&] { main.run(1000); });
  expect_refused({"--index", "46"}, "'render' has no frame 46; they run from 0 to 45");
  expect_refused({"--index", "42"}, "were not recorded");
  expect_refused({"--at", "9s"}, "no frame at 9.00 s");
  expect_refused({"--set", "audio"}, "no frame set is named 'audio'");
  expect_refused({"--set-id", "1"}, "not the id of a frame set");
  expect_refused({"--zone", "zz"}, "no zone is named 'zz'");
  expect_refused({"--set", "render", "--zone", "a"}, "only one of");
  expect_refused({"--index", "1", "--at", "1ms"}, "only one of");
  expect_refused({"--track", "0"}, "together");
  expect_refused({"--track", "1", "--depth", "0", "--at", "0"}, "not the id of a track");
  expect_refused({"--track", "0", "--depth", "1", "--at", "0"}, "no zone at depth 1");
}

TEST_F(WhyReport, TellsOfMessagesPlotsAndWhatIsMissing) {
  const PlotId bodies = writer->add_plot({process, "bodies"});
  const PlotId clock = writer->add_plot({process, "clock"});
  const PlotId loads = writer->add_plot(
      {.process = process, .name = "loads", .kind = PlotKind::kCounter, .frame_set = set});
  play([&](bool is_late) {
    const Nanos now_ns = main.now_us * 1000;
    writer->add_plot_sample(bodies, now_ns, (is_late ? 900 : 100) + next_index % 3);
    writer->add_plot_sample(clock, now_ns, next_index);
    if (next_index % 10 == 0) {
      writer->add_message({.track = main.track, .time_ns = now_ns, .text = "tenth"}, {});
    }
    main.zone("a", 1000);
    if (!is_late) return;
    writer->add_plot_sample(loads, now_ns, 3.0);
    writer->add_gap({process, main.track, GapReason::kOverflow, now_ns, now_ns + 10, 7});
    writer->add_zone_events(
        main.track, std::vector{ZoneEvent::begin(now_ns + 1'000'000, writer->add_site({"b"})),
                                ZoneEvent::cut(now_ns + 4'000'000)});
    main.run(3000);
  });
  EXPECT_THAT(causes(), ElementsAre("zone b 3000"));
  EXPECT_THAT(ask("why")["notes"].get<Words>(),
              ElementsAre("Message 0 ns after its start: tenth", "loads rose from 0 to 3.",
                          "bodies rose from 101 to 902.", HasSubstr("7 events were dropped"),
                          HasSubstr("1 zone here never ended")));
}

TEST_F(WhyReport, TellsOfAPoolAndItsStatOnce) {
  const auto add = [&](const char* plot_path, const char* name, PlotKind kind,
                       std::optional<PlotId> partner = std::nullopt) {
    return writer->add_plot({process, name, plot_path, PlotUnit::kBytes, kind, "", {}, partner});
  };
  const PlotId video = add("", "video", PlotKind::kMemory);
  const std::map<PlotId, std::int64_t> late_bytes{
      {add("", "sounds", PlotKind::kMemory), 800},
      {add("memory", "sounds", PlotKind::kPool), 900},
      {add("", "meshes", PlotKind::kPool), 700},
      {add("", "mesh memory", PlotKind::kMemory), 700},
      {video, 600},
      {add("", "textures", PlotKind::kMemory, video), 600},
      {add("", "scripts", PlotKind::kMemory), 500}};
  play([&](bool is_late) {
    for (const auto& [plot, bytes] : late_bytes) {
      writer->add_plot_sample(plot, main.now_us * 1000, is_late ? bytes : std::int64_t{100});
    }
    main.zone("load", is_late ? 5000 : 1000);
  });
  EXPECT_THAT(pick(ask("why")["plot_changes"], {"name", "value"}),
              ElementsAre("sounds 900", "meshes 700", "textures 600", "scripts 500"));
}

TEST_F(WhyReport, TellsOfGroupsThatWereOffAtTheTime) {
  writer->set_group({.name = "AI", .was_ever_off = true});
  writer->set_group({.name = "Audio", .is_enabled = false, .was_ever_off = true});
  writer->set_group(
      {.name = "Audit", .is_verbose = true, .is_enabled = false, .was_ever_off = true});
  writer->set_group({.name = "Render"});
  const std::map<int, std::string> switches{
      {100, "AI was switched off"}, {200, "AI was switched on"}, {300, "Audio was switched off"}};
  for (int index = 0; index < 400; ++index) {
    if (switches.contains(index)) {
      writer->add_message(
          {main.track, main.now_us * 1000, Severity::kInfo, true, "groups", switches.at(index)},
          {});
    }
    frame([&] {
      main.run(index == 150 || index == 202 ? 5000 : 1000);
      main.sleep(index == 50 || index == 350 ? 5000 : 0);
    });
  }
  const auto notes = [&](const char* index) {
    return ask("why", {"--index", index})["notes"].get<Words>();
  };
  EXPECT_THAT(notes("50"), IsEmpty());
  EXPECT_THAT(notes("150"), ElementsAre(HasSubstr("The groups 'AI' and 'Audit' were off here")));
  EXPECT_THAT(notes("202"), ElementsAre(HasSubstr("The group 'Audit' was off here"),
                                        HasSubstr("'AI' was off in frames that it was compared")));
  EXPECT_THAT(notes("350"), ElementsAre(HasSubstr("The group 'Audio' was off here")));
  EXPECT_THAT(pick(ask("why", {"--index", "202"})["groups_off"],
                   {"name", "in_frame", "in_compared_frames"}),
              ElementsAre("AI false true", "Audit true true"));
}

TEST_F(WhyReport, ReadsATraceFile) {
  std::string trace = "[";
  for (int call = 0; call < 5; ++call) {
    for (const char* name : {"request", "query"}) {
      trace += Json{{"ph", "X"},    {"pid", 1},          {"tid", 1},
                    {"name", name}, {"ts", call * 1000}, {"dur", call == 3 ? 900 : 100}}
                   .dump() +
               ",";
    }
  }
  trace.back() = ']';
  const std::string file = folder.write("trace.json", trace);
  EXPECT_THAT(run_tickline({"why", file}).out, HasSubstr("has no frames"));
  EXPECT_THAT(run_tickline({"why", file, "--zone", "request"}).out,
              HasSubstr("+800 us  query ran longer"));
}

// A busy machine adds causes of its own, so the planted one need not be the first.
TEST_F(WhyReport, FindsTheExampleGamesHitches) {
  const std::string capture = folder.file("game.tickline");
  const std::string game = binary_path("bin/game");
  if (!std::filesystem::exists(game)) GTEST_SKIP() << "the examples are not built";
  ASSERT_EQ(run_tickline({"record", "-o", capture, "--", game, "--frames", "160"}).status, 0);
  const auto why = [&](const char* index) {
    return run_tickline({"why", capture, "--set", "render", "--index", index, "--json"}).out;
  };
  for (const auto& [index, culprit] : std::map<const char*, const char*>{
           {"40", "(ai)find path"}, {"80", "(physics)solve"}, {"120", "announcer_overtime"}}) {
    const Json answer = Json::parse(why(index));
    if (answer.at("excess_ns") > 0) {
      EXPECT_THAT(answer.at("causes").dump(), HasSubstr(culprit));
    }
  }

  const auto mixer = [&](Words options) {
    options.insert(options.begin(), {"why", capture, "--loop", "mixer", "--json"});
    return Json::parse(run_tickline(options).out);
  };
  const Json violations = mixer({})["loops"][0]["violations"];
  const auto allocation = std::ranges::find_if(
      violations, [](const Json& group) { return group.at("kind") == "allocation"; });
  ASSERT_NE(allocation, violations.end());
  const Json glitch = mixer({"--at", allocation->at("worst").at("time_ns").dump() + "ns"});
  EXPECT_EQ(glitch.at("class"), "underrun");
  EXPECT_THAT(glitch.at("causes").dump(), HasSubstr("(audio)slow down"));
}

}  // namespace
}  // namespace tickline::test
