#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "gates/scripted_run.hpp"
#include "support/child_process.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Diff : public testing::Test {
 protected:
  // The script is told which of the two runs it writes.
  void write_runs(const std::function<void(ScriptedRun&, bool is_later)>& script) const {
    write_run(before, [&](ScriptedRun& run) { script(run, false); });
    write_run(after, [&](ScriptedRun& run) { script(run, true); });
  }
  json diff(std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"diff", before, after, "--json"});
    return json::parse(run_tickline(options).out);
  }
  // "name status" of each row that is not the same.
  static std::vector<std::string> notable(const json& rows) {
    std::vector<std::string> found;
    for (const json& row : rows) {
      if (row["status"] == "same") continue;
      found.push_back(row["name"].get<std::string>() + " " + row["status"].get<std::string>());
    }
    return found;
  }

  TempFolder folder;
  std::string before = folder.file("before.tickline");
  std::string after = folder.file("after.tickline");
};

TEST_F(Diff, ListsWhatChangedByImpact) {
  write_runs([](ScriptedRun& run, bool is_later) {
    run.frames(200, 0, [&](int index) {
      run.zone({"steady"}, 900 * kUs);
      run.zone({"small"}, is_later ? 20 * kUs : 10 * kUs);
      run.zone({"large", "game"}, is_later ? 2600 * kUs : 2000 * kUs);
      run.zone({"better"}, is_later ? 100 * kUs : 200 * kUs);
      run.zone({is_later ? "added" : "removed"}, is_later ? 50 * kUs : 5 * kUs);
      for (int call = 0; call < (is_later ? 3 : 1); ++call) run.zone({"busy"}, kUs);
      run.zone({"spiky"}, is_later && index % 5 == 0 ? 200 : 100);
      if (index == 0) run.zone({"load"}, is_later ? 9 * kMs : 3 * kMs);
    });
  });
  const json answer = diff();
  EXPECT_THAT(notable(answer["zones"]),
              ElementsAre("large slower", "better faster", "added new", "small slower",
                          "removed gone", "busy more_calls", "spiky slower", "load unclear"));
  EXPECT_THAT(notable(answer["frame_sets"]), ElementsAre("render slower"));
  const json& large = answer["zones"][0];
  EXPECT_EQ(large["impact_ns"], 200 * 600 * kUs);
  EXPECT_EQ(large["baseline"]["p50_ns"], 2000 * kUs);
  EXPECT_DOUBLE_EQ(large["changes"]["p50"]["change"], 0.3);
  EXPECT_EQ(answer["zones"][2]["baseline"], nullptr);
  EXPECT_EQ(answer["zones"][7]["changes"]["p50"]["verdict"], "too_few");

  EXPECT_THAT(notable(diff({"--path", "game"})["zones"]), ElementsAre("large slower"));
  EXPECT_THAT(notable(diff({"--filter", "L*GE", "--threshold", "31%"})["zones"]), IsEmpty());
  EXPECT_EQ(diff({"--limit", "2"})["hidden_rows"], 7);
  const RunResult text = run_tickline({"diff", before, after});
  EXPECT_EQ(text.status, 0);
  EXPECT_THAT(text.out,
              AllOf(HasSubstr("(game)large"), HasSubstr("+30.0%"), Not(HasSubstr("steady"))));
  EXPECT_THAT(run_tickline({"diff", before, after, "--all"}).out, HasSubstr("steady"));
}

TEST_F(Diff, ALongerRunOfTheSameWorkIsTheSame) {
  write_runs([](ScriptedRun& run, bool is_later) {
    for (int file = 0; file < 100; ++file) run.zone({"load"}, 10 * kUs);
    run.frames(is_later ? 600 : 200, kMs, [&](int) { run.zone({"step"}, 500 * kUs); });
  });
  const json zones = diff()["zones"];
  EXPECT_THAT(notable(zones), IsEmpty());
  EXPECT_EQ(zones[0]["impact_ns"], 0);
  EXPECT_EQ(zones[1]["impact_ns"], 0);
}

TEST_F(Diff, ABusySpellIsNoiseHoweverManyZonesItSlows) {
  write_runs([](ScriptedRun& run, bool is_later) {
    run.frames(8000, kMs, [&](int index) {
      run.zone({"step"}, is_later && index < 4500 ? 200 * kUs : 100 * kUs);
    });
  });
  EXPECT_THAT(notable(diff()["zones"]), ElementsAre("step unclear"));
  EXPECT_THAT(notable(diff({"--to", "4s"})["zones"]), ElementsAre("step slower"));
}

TEST_F(Diff, ALargeChangeInAPartOfTheRunCounts) {
  Dice dice(3);
  write_runs([&](ScriptedRun& run, bool is_later) {
    run.frames(1000, 10 * kMs, [&](int index) {
      const auto zone = [&](const char* name, int from, int to, Nanos factor, bool is_slow) {
        run.zone({name}, dice.between(90, 110) * kUs *
                             (is_slow && index >= from && index < to ? factor : 1));
      };
      zone("two fifths", 600, 1000, 5, is_later);
      zone("mended", 0, 300, 5, !is_later);
      zone("a fifth", 330, 530, 5, is_later);
      zone("doubled", 100, 400, 2, is_later);
      zone("stalled", 500, 530, 5, is_later);
      zone("in both", 0, is_later ? 160 : 60, 5, true);
    });
  });
  EXPECT_THAT(notable(diff()["zones"]),
              ElementsAre("two fifths slower", "mended faster", "a fifth slower", "in both unclear",
                          "doubled unclear", "stalled unclear"));
}

TEST_F(Diff, SeesTimeThatNoPercentileShows) {
  write_runs([](ScriptedRun& run, bool is_later) {
    run.frames(4000, 10 * kMs, [&](int index) {
      run.zone({"spikes"}, is_later && index % 200 == 100 ? 5 * kMs : 20 * kUs);
      if (index % 200 == 0) run.zone({"rare"}, is_later && index < 1000 ? 5 * kMs : kMs);
      if (index < (is_later ? 6 : 1)) run.zone({"reload"}, kMs);
      run.zone({"one blip"}, is_later && index == 7 ? 8 * kMs : 10 * kUs);
    });
  });
  const json zones = diff()["zones"];
  EXPECT_THAT(notable(zones), ElementsAre("spikes slower", "rare unclear", "reload unclear"));
  EXPECT_EQ(zones[0]["changes"]["p99"]["verdict"], "same");
  EXPECT_EQ(zones[0]["changes"]["mean"]["verdict"], "up");
  EXPECT_NEAR(zones[0]["changes"]["mean"]["change"], 1.245, 1e-9);
  EXPECT_THAT(run_tickline({"diff", before, after}).out, HasSubstr("+12"));
}

TEST_F(Diff, AChangeMustStandOutFromTheMachinesWander) {
  write_runs([](ScriptedRun& run, bool is_later) {
    run.frames(800, 10 * kMs, [&](int index) {
      const Nanos wander_ns =
          is_later ? std::array{0, 8, 60, 12, 65, 9, 20, 14}.at(index / 100) * kUs : 0;
      run.zone({"wandering"}, 100 * kUs + wander_ns);
      run.zone({"worse"}, (is_later ? 140 : 100) * kUs + 20 * wander_ns);
    });
  });
  EXPECT_THAT(notable(diff()["zones"]), ElementsAre("worse slower", "wandering unclear"));
}

// Each zone has a wide spread of its own, on a machine whose speed wanders by about 10%.
TEST_F(Diff, FindsAPlantedRegressionInCorrelatedNoiseAndLittleElse) {
  constexpr int kZones = 60;
  constexpr int kPlanted = 10;
  Dice dice(7);
  const auto jitter = [&](double size) {
    return size * static_cast<double>(dice.between(-1000, 1000)) / 1000;
  };
  write_runs([&](ScriptedRun& run, bool is_later) {
    std::vector<double> drifts(kZones);
    run.frames(600, 20 * kMs, [&](int) {
      for (int zone = 0; zone < kZones; ++zone) {
        drifts[zone] = 0.97 * drifts[zone] + jitter(0.04);
        const double planted = is_later && zone < kPlanted ? 1.3 : 1;
        run.zone({zone < kPlanted ? "planted" : "plain", std::to_string(zone)},
                 std::llround(50'000 * planted * std::exp(drifts[zone] + jitter(0.4))));
      }
    });
  });
  const std::vector<std::string> rows = notable(diff()["zones"]);
  const auto found = std::ranges::count(rows, "planted slower");
  EXPECT_GE(found, kPlanted * 8 / 10);
  EXPECT_EQ(found + std::ranges::count(rows, "planted unclear"), kPlanted);
  EXPECT_LE(std::ranges::count(rows, "plain slower") + std::ranges::count(rows, "plain faster"), 1);
}

TEST_F(Diff, CountersHaveAValueInEveryFrame) {
  write_runs([](ScriptedRun& run, bool is_later) {
    const PlotId cleared = run.stat("draws", PlotKind::kCounter);
    const PlotId kept = run.stat("heap", PlotKind::kMemory, PlotUnit::kBytes);
    run.frames(100, kMs, [&](int index) {
      if (is_later || index % 4 == 0) run.set(cleared, std::int64_t{8});
      if (index == 0) run.set(kept, std::int64_t{is_later ? 500 : 1000});
    });
  });
  const json counters = diff({"--from", "20ms"})["counters"];
  EXPECT_THAT(notable(counters), ElementsAre("draws higher", "heap lower"));
  EXPECT_EQ(counters[0]["baseline"]["mean"], 2);
  EXPECT_EQ(counters[0]["changes"]["p50"]["change"], nullptr);
  EXPECT_EQ(counters[1]["current"]["count"], 80);
}

TEST_F(Diff, ChoosesGroupsAsStatsDoes) {
  write_runs([](ScriptedRun& run, bool is_later) {
    run.writer().set_group({.name = "Game logic", .identifier = "Logic"});
    run.zone({"step"}, kMs);
    run.zone({"think", "", is_later ? "Game logic" : "Old"}, kMs);
    if (is_later) run.zone({"mix", "", "Audio"}, kMs);
  });
  const json both = diff({"--group", "logic", "--group", "old"})["zones"];
  EXPECT_THAT(notable(both), testing::UnorderedElementsAre("think new", "think gone"));
  EXPECT_EQ(both.size(), 2);
  const RunResult unknown = run_tickline({"diff", before, after, "--group", "Physics"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("no group is named 'Physics'"));
}

TEST_F(Diff, SaysWhichSideLacksData) {
  write_runs([](ScriptedRun& run, bool is_later) {
    run.writer().set_group({.name = "Audit", .is_verbose = true, .was_ever_off = true});
    run.writer().set_group({.name = "AI", .was_ever_off = is_later});
    run.zone({"step"}, kMs);
    if (is_later) return run.writer().mark_incomplete();
    run.zone({"think", "", "AI"}, kMs);
    run.drop_events();
  });
  const RunResult result = run_tickline({"diff", before, after});
  EXPECT_THAT(result.out, HasSubstr("gone (group off)"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("Baseline: Events were dropped"),
                                HasSubstr("Current: The capture is incomplete"),
                                HasSubstr("Current: The group 'AI'"), Not(HasSubstr("Audit"))));
}

TEST_F(Diff, TakesTracesAndNamesTheSideThatIsAtFault) {
  const std::string trace = R"([{"ph":"X","name":"a\u001b[2J","pid":1,"tid":5,"ts":0,"dur":9}])";
  write_run(after, [](ScriptedRun& run) { run.zone({"step"}, kMs); });
  EXPECT_THAT(run_tickline({"diff", "-", after}, {.input = trace}).out, HasSubstr("a\\x1b[2J"));
  EXPECT_THAT(run_tickline({"diff", "-", "-"}, {.input = trace}).err, HasSubstr("only one"));
  const RunResult missing = run_tickline({"diff", before, after});
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.err, HasSubstr(before));
  EXPECT_THAT(run_tickline({"diff", folder.write("t.json", trace), after, "--thread", "main"}).err,
              HasSubstr("t.json: no thread matches"));
}

}  // namespace
}  // namespace tickline::test
