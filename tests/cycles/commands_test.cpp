// `cycles`, `histogram` and the budgets of loops.

#include <gmock/gmock.h>

#include <cmath>

#include "cycles/loop_scene.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<json> column(const json& rows, const char* key) {
  std::vector<json> values;
  for (const json& row : rows) values.push_back(row.at(key));
  return values;
}

// The zone "callback" starts at 0, 4, 8, 16, 20, 27, 39 and 40 ms. The one at 8 ms runs long.
void add_callbacks(LoopScene& scene) {
  for (const double start_ms : {0, 4, 8, 16, 20, 27, 39, 40})
    scene.add_zone({"callback"}, ms(start_ms), ms(start_ms + (start_ms == 8 ? 7 : 1)));
}

TEST(CyclesCommand, MakesALoopOfAZone) {
  LoopScene scene;
  add_callbacks(scene);
  const json loop = scene.first_loop({"--zone", "callback", "--period", "4ms"});
  EXPECT_EQ(loop["name"], "callback");
  EXPECT_EQ(loop["underruns"], 2);
  EXPECT_EQ(loop["overruns"], 0);
  EXPECT_EQ(loop["work_histogram"], "1,0.25,20,2,{-1|1,8|2,20|3}");
  EXPECT_THAT(column(loop["outliers"], "time_ns"), ElementsAre(ms(8), ms(27)));
  EXPECT_THAT(column(loop["events"], "cause"), ElementsAre("ran_long", "called_late"));
  EXPECT_EQ(loop["load"]["max"], 1.75);
  EXPECT_THAT(scene.run("cycles", {"--zone", "callback"}).out,
              HasSubstr("callback on 't0': period 4.00 ms (the median; --period sets it)"));

  const json later = scene.first_loop({"--zone", "callback", "--from", "27ms", "--to", "28ms"});
  EXPECT_EQ(later["cycles"], 1);
  EXPECT_THAT(column(later["events"], "index"), ElementsAre(6));
  EXPECT_THAT(column(later["outliers"], "gap_ns"), ElementsAre(ms(19)));
}

TEST(CyclesCommand, FindsWhereOutliersGrowFrequent) {
  LoopScene scene;
  scene.next.value_ns = ms(0.25);
  scene.wake(0);
  Nanos change_ns = 0;
  for (const int spacing : {100, 110, 90, 100, 10, 12, 11}) {
    for (int cycle = 0; cycle < spacing; ++cycle) scene.wake(ms(0.25));
    if (spacing == 10) change_ns = scene.next.start_ns;
    scene.wake(ms(0.5));
  }
  const json loop = scene.first_loop({"--limit", "3"});
  EXPECT_EQ(loop["work_histogram"], "1,0.015625,20,0.125,{8|432,20|7}");
  EXPECT_EQ(loop["outliers"].size(), 3);
  EXPECT_EQ(loop["hidden_outliers"], 4);
  EXPECT_THAT(column(loop["wake_up_histograms"][0]["bins"], "interval_ns"),
              ElementsAre(ms(0.25), ms(0.5)));
  EXPECT_THAT(column(loop["peaks"], "time_ns"), ElementsAre(change_ns));
}

TEST(CyclesCommand, ReportsStretchesWithBinsThatFitAllOfThem) {
  LoopScene scene;
  scene.wake_after_ms({0, 4, 4, 4, 9, 4, 1});
  scene.next.is_cold = true;
  scene.wake_after_ms({874, 4, 4});
  for (const auto& [time_ms, latency_ms] : {std::pair(1, 20), {905, 100}}) {
    scene->add_loop_event({.step = LoopStep::kLatency,
                           .start_ns = ms(time_ms),
                           .end_ns = ms(time_ms),
                           .value_ns = ms(latency_ms)});
  }
  scene->add_loop_event({.step = LoopStep::kUnderrun, .start_ns = ms(21), .end_ns = ms(21)});
  const json loop = scene.first_loop({"--every", "20ms", "--work-bins", "1,8,1", "--trend", "2"});
  EXPECT_EQ(loop["work_histogram"], "1,1,8,1,{0|1,3|4,8|1}");
  EXPECT_EQ(loop["latency_histogram"], "1,10,10,20,{0|1,8|1}");
  EXPECT_THAT(column(loop["events"], "kind"), ElementsAre("underrun", "overrun"));
  EXPECT_THAT(column(loop["stretches"], "start_ns"), ElementsAre(0, ms(20), ms(900)));
  EXPECT_THAT(column(loop["stretches"], "active_ns"), ElementsAre(ms(17), ms(5), ms(4)));
  EXPECT_THAT(column(loop["stretches"], "reported_underruns"), ElementsAre(0, 1, 0));
  EXPECT_THAT(column(loop["wake_up_histograms"], "start_ns"), ElementsAre(ms(4), ms(21), ms(904)));
  EXPECT_THAT(column(loop["trend"], "time_ns"), ElementsAre(ms(12), ms(904)));

  const std::string text = scene.run("cycles", {"--every", "20ms"}).out;
  EXPECT_THAT(text, HasSubstr("6 cycles, active for 26.0 ms: 1 underrun, 1 overrun; the driver"));
  EXPECT_THAT(text, HasSubstr("1,0.25,20,2,{-1|1,8|4,20|1}\n          < |--      1\n"));
  EXPECT_THAT(text, HasSubstr("long or late? TL_CYCLE_END would tell"));
  EXPECT_THAT(text, HasSubstr("From 0.900 s to 0.920 s\n  1 cycle"));
}

TEST(CyclesCommand, KeepsInstancesApartAndTheirNamesHarmless) {
  LoopScene scene;
  const SiteId site = scene->add_site({"fx\x1b[2J"});
  for (const std::uint64_t instance : {0x10, 0x20})
    scene->add_loop({Scene::kProcess, site, instance});
  const std::string text = scene.run("cycles").out;
  EXPECT_THAT(text, HasSubstr("fx\\x1b[2J of 0x20: no period"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(scene.run("cycles", {"--list"}).out, ContainsRegex("2 +fx.x1b.2J of 0x20\n"));
  EXPECT_EQ(scene.first_loop({"--loop-id", "2"})["instance"], "0x20");
}

TEST(CyclesCommand, BadUsageNamesItsCause) {
  LoopScene scene;
  for (const auto& [options, cause] : std::vector<std::pair<std::vector<std::string>, const char*>>{
           {{"--period", "4ms"}, "--period goes with --zone"},
           {{"--zone", "mixer", "--period", "0"}, "--period: '0' is not a time above 0"},
           {{"--every", "0"}, "--every: '0'"},
           {{"--work-bins", "0,20,2"}, "--work-bins: '0,20,2'"},
           {{"--loop", "other"}, "no loop is named 'other'"},
           {{"--loop-id", "1"}, "not the id of a loop"},
           {{"--zone", "other"}, "no zone is named 'other'"}}) {
    const RunResult result = scene.run("cycles", options);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST(CyclesCommand, ListsTheViolationsOfARealProgram) {
  const TempFolder folder;
  const std::string capture = folder.file("mixer.tickline");
  ASSERT_EQ(
      run_tickline({"record", "--lossless", "-o", capture, "--", binary_path("bin/cycles_mixer")})
          .status,
      0);
  const json loops = json::parse(run_tickline({"cycles", capture, "--json"}).out)["loops"];
  ASSERT_THAT(column(loops, "offline_cycles"), ElementsAre(0, 50'000));
  const json& loop = loops[0];
  EXPECT_EQ(loop["underruns"], 0);
  EXPECT_EQ(loop["sample_rate_hz"], 48000);
  std::map<std::string, json> by_name;
  for (const json& group : loop["violations"]) by_name[group["name"]] = group;
  by_name.erase("");  // The kernel may put any thread to sleep, as for a page fault.
  EXPECT_THAT(by_name, ElementsAre(testing::Key("read"), testing::Key("voices")));
  EXPECT_EQ(by_name["read"]["worst"]["place"], "decode > read");
  EXPECT_THAT(run_tickline({"cycles", capture}).out,
              ContainsRegex("allocation +voices +1 +4.00 KiB +4.00 KiB .* decode"));
}

TEST(HistogramCommand, TakesAPastedStringAndNamesAMissingVersion) {
  EXPECT_THAT(run_tickline({"histogram", " 1,1,2,0,{0|1}", "1,1,2,0,{0|2} \r\n"}).out,
              testing::StartsWith("1,1,2,0,{0|3}\n"));
  const RunResult result = run_tickline({"histogram", "0.25,20,2,{8|4}"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("does not begin with the version"));
}

TEST(HistogramCommand, SumsStringsAndCaptures) {
  EXPECT_EQ(run_tickline({"histogram", "1,1,2,0,{0|1}", "1,1,2,0,{0|2,2|1}"}).out,
            "1,1,2,0,{0|3,2|1}\n      < |      0\n      0 |----  3\n      1 |      0\n"
            "      > |--    1\n\n");
  EXPECT_THAT(run_tickline({"histogram", "1,1,2,0,{}", "1,1,3,0,{}"}).err,
              HasSubstr("only if their bins are equal"));
  LoopScene first;
  LoopScene second;
  first.wake_after_ms({0, 4, 4, 4.25});
  second.wake_after_ms({0, 4, 4});
  add_callbacks(first);
  second.add_zone({"callback"}, 0, ms(19));
  const PlotId plot = first->add_plot({.name = "voices"});
  for (const double value : {3.0, 30.0, std::nan("")}) first->add_plot_sample(plot, 1, value);
  second.reader();
  const auto sum = [&](const std::vector<std::string>& options) {
    const std::string out = first.run("histogram", options).out;
    return out.substr(0, out.find('\n'));
  };
  EXPECT_EQ(sum({second.path(), "--loop", "mixer"}), "1,0.25,20,2,{8|2,9|1}");
  EXPECT_EQ(sum({second.path(), "--loop", "mixer", "--of", "warmup"}), "1,5,10,10,{0|2}");
  EXPECT_EQ(sum({second.path(), "--zone", "callback"}), "1,1,20,1,{0|7,6|1,18|1}");
  EXPECT_EQ(sum({"1,10,2,0,{1|5}", "--plot", "voices"}), "1,10,2,0,{0|1,1|5,2|1}");
  EXPECT_THAT(first.run("histogram", {"--plot", "voices"}).err, HasSubstr("NaN"));
  EXPECT_THAT(first.run("histogram", {second.path(), "--plot", "voices"}).err,
              HasSubstr(second.path() + ": no plot"));
  EXPECT_THAT(first.run("histogram").err, HasSubstr("give one of --zone, --plot and --loop"));
}

RunResult check(LoopScene& scene, const std::string& keys) {
  const TempFolder folder;
  return scene.run("check", {"--budgets", folder.write("b.toml", "[[loop]]\n" + keys)});
}

TEST(LoopBudget, HoldsEachLimitExactly) {
  LoopScene scene;
  for (const double after_ms : {0., 4., 4., 4.1, 8., 4., 1.}) scene.wake(ms(after_ms), ms(0.28));
  const PlotId pool = scene->add_plot({.name = "heap", .kind = PlotKind::kPool});
  scene->add_allocation({pool, {}, ms(4.1), {}, 64, 1});
  add_callbacks(scene);
  for (const auto& [met, broken] :
       {std::pair("underruns = 1", "underruns = 0"),
        {"overruns = 1", "overruns = 0"},
        {"violations = 1", "violations = 0"},
        {"min_count = 5", "min_count = 6"},
        {"jitter_p50 = '100us'", "jitter_p50 = '99999ns'"},
        {"name = 'mix*'\nload_max = '7%'", "load_mean = '6.99%'"},
        {"zone = 'callback'\nunderruns = 2", "zone = 'callback'\nperiod = '4ms'\nunderruns = 1"}}) {
    EXPECT_EQ(check(scene, met).status, 0) << met;
    EXPECT_EQ(check(scene, broken).status, 1) << broken;
  }
  EXPECT_THAT(check(scene, "violations = 1").out, HasSubstr("sleeps may go unseen"));
}

TEST(LoopBudget, WhatCannotBeMeasuredIsAnError) {
  LoopScene scene;
  scene.wake_after_ms({0, 4, 4, 4, 100, 4});
  scene->add_gap({Scene::kProcess, std::nullopt, GapReason::kPaused, ms(13), ms(111)});
  EXPECT_THAT(scene.run("cycles").out, HasSubstr("1 unknown (100 ms) where events are missing"));
  EXPECT_EQ(check(scene, "to = '12ms'\nunderruns = 0").status, 0);
  for (const auto& [keys, cause] : {std::pair("underruns = 0", "1 cycle is unknown"),
                                    {"from = '50ms'\nunderruns = 0", "1 cycle is unknown"},
                                    {"to = '12ms'\nload_max = '90%'", "without TL_CYCLE_END"},
                                    {"from = '500ms'\nunderruns = 0", "anything to measure"},
                                    {"name = 'other'\nunderruns = 0", "no loop matches"},
                                    {"period = '4ms'\nunderruns = 0", "period goes with zone"}}) {
    const RunResult result = check(scene, keys);
    EXPECT_EQ(result.status, 2) << keys;
    EXPECT_THAT(result.out + result.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace tickline::test
