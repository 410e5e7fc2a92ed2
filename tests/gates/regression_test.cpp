#include <array>
#include <map>

#include "gates/checking.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// Away from a limit, a value is only as exact as the histogram.
auto rose_380(const std::string& what, const std::string& status) {
  return testing::MatchesRegex(what + " 3[78][0-9] " + status);
}

class Regression : public Checking {
 protected:
  // The script is told which of the two runs it writes.
  void write_runs(const std::function<void(ScriptedRun&, bool is_later)>& script) const {
    write_run(baseline, [&](ScriptedRun& run) { script(run, false); });
    write_run(capture, [&](ScriptedRun& run) { script(run, true); });
  }
  static std::string budget(const std::string& zone, const std::string& limits) {
    return "baseline='main.tickline'\n[[regression]]\nzone='" + zone + "'\n" + limits;
  }

  // How many rows of each status `diff` and `check` give for two runs of one noisy program. Its
  // zones have a wide spread and rare spikes, and each its own speed in every 100 frames.
  struct Tally {
    std::map<std::string, int> diff;
    std::map<std::string, int> check;
  };
  Tally same_program(double drift, bool has_busy_spells) const {
    Dice dice(11);
    const auto jitter = [&](double size) {
      return size * static_cast<double>(dice.between(-1000, 1000)) / 1000;
    };
    write_runs([&](ScriptedRun& run, bool) {
      std::array<double, kZones> speeds{};
      run.frames(800, 50 * kMs, [&](int index) {
        for (int zone = 0; zone < kZones; ++zone) {
          if (index % 100 == 0) {
            speeds[zone] = has_busy_spells && dice.one_in(8) ? 2 : std::exp(jitter(drift));
          }
          const double spike = dice.one_in(300) ? 10 : 1;
          run.zone({std::to_string(zone)},
                   std::llround(50'000 * speeds[zone] * spike * std::exp(jitter(0.4))));
        }
      });
    });
    Tally tally;
    const json diff = json::parse(run_tickline({"diff", baseline, capture, "--json"}).out);
    for (const json& row : diff["zones"]) ++tally.diff[row["status"]];
    const json checked = json::parse(check(budget("*", "p50='10%'\np90='20%'"), {"--json"}).out);
    for (const json& row : checked["results"]) ++tally.check[row["status"]];
    return tally;
  }

  static constexpr int kZones = 100;
  std::string baseline = folder.file("main.tickline");
};

TEST_F(Regression, ALargeRiseInSomeStretchesIsABreach) {
  write_runs([](ScriptedRun& run, bool is_later) {
    run.frames(800, 10 * kMs, [&](int index) {
      run.zone({"most"}, (is_later && index >= 300 ? 480 : 100) * kUs);
      run.zone({"some"}, (is_later && index < 200 ? 480 : 100) * kUs);
    });
  });
  EXPECT_THAT(results(budget("*", "p50='10%'\np90='20%'")),
              ElementsAre(rose_380("most p50", "breach"), "some p50 0 pass",
                          rose_380("most p90", "breach"), rose_380("some p90", "breach")));
}

TEST_F(Regression, ARiseFarOverItsLimitThatMayBeNoiseIsAnError) {
  write_runs([](ScriptedRun& run, bool is_later) {
    run.frames(800, 10 * kMs, [&](int index) {
      run.zone({"spell"}, (is_later && index < 500 ? 200 : 100) * kUs);
      run.zone({"stall"}, (is_later && index < 30 ? 480 : 100) * kUs);
      run.zone({"split"}, (index % 100 < (is_later ? 51 : 49) ? 480 : 100) * kUs);
    });
  });
  EXPECT_THAT(results(budget("stall", "p99='40%'")), ElementsAre(rose_380("stall p99", "error")));
  EXPECT_THAT(check(budget("split", "p50='10%'")).err,
              AllOf(HasSubstr("b.toml:4: p50 of split rose from"), HasSubstr("scatter")));
  EXPECT_THAT(check(budget("spell", "p50='72%'")).err, HasSubstr("unevenly"));
  const RunResult near = check(budget("spell", "p50='78%'"));
  EXPECT_EQ(near.status, 0);
  EXPECT_THAT(near.out, HasSubstr("may be noise"));
}

TEST_F(Regression, NoRiseFarOverItsLimitPassesWhateverItsShape) {
  Dice dice(5);
  write_runs([&](ScriptedRun& run, bool is_later) {
    std::array<Nanos, kZones> levels_ns{};
    run.frames(640, 100 * kMs, [&](int index) {
      for (int zone = 0; zone < kZones; ++zone) {
        if (index % (1 + zone * 3) == 0) {
          levels_ns[zone] = dice.between(100, dice.one_in(is_later ? 2 : 9) ? 900 : 120) * kUs;
        }
        run.zone({std::to_string(zone)}, levels_ns[zone]);
      }
    });
  });
  const json answer =
      json::parse(check(budget("*", "p50='10%'\np90='10%'\np99='10%'"), {"--json"}).out);
  ASSERT_EQ(answer["results"].size(), 3 * kZones);
  int far_over = 0;
  for (const json& row : answer["results"]) {
    if (row["value"] <= 20) continue;
    ++far_over;
    EXPECT_THAT(row["status"].get<std::string>(), testing::AnyOf("breach", "error")) << row;
  }
  EXPECT_GT(far_over, kZones);
}

TEST_F(Regression, AWildcardListsWhatItCannotJudge) {
  write_runs([](ScriptedRun& run, bool is_later) {
    run.zone({"load"}, is_later ? 3 * kMs : 2 * kMs);
    run.zone({is_later ? "added" : "removed"}, kMs);
    run.frames(100, 10 * kMs, [&](int) {
      run.zone({"step"}, kMs);
      run.zone({"tiny"}, is_later ? 20 : 10);
    });
  });
  const std::string all = budget("*", "p50='10%'");
  EXPECT_THAT(results(all),
              ElementsAre("skipped: not in the baseline", "skipped: only in the baseline",
                          "load p50 50 skipped", "step p50 0 pass", "tiny p50 100 skipped"));
  const std::string xml = folder.file("out.xml");
  const RunResult result = check(all, {"--junit", xml});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, AllOf(HasSubstr("regression added"), HasSubstr("regression removed"),
                                HasSubstr("regression load"), HasSubstr("too few values"),
                                HasSubstr("1 passed, 0 breached, 0 errors, 4 skipped")));
  EXPECT_THAT(read_file(xml), AllOf(HasSubstr(R"(skipped="4")"), HasSubstr(R"(name="added")"),
                                    HasSubstr(R"(<skipped message="p50 of load is 50%)")));
  EXPECT_EQ(check(budget("tiny", "p50='10%'")).status, 2);
}

TEST_F(Regression, ARareZoneThatRoseManyTimesOverIsAnError) {
  write_runs([](ScriptedRun& run, bool is_later) {
    run.zone({"load"}, is_later ? 48 * kMs : 10 * kMs);
    run.frames(100, 10 * kMs, [&](int) { run.zone({"step"}, kMs); });
  });
  EXPECT_THAT(results(budget("*", "p50='10%'")),
              ElementsAre("load p50 380 error", "step p50 0 pass"));
}

TEST_F(Regression, TwoRunsOfANoisyProgramAreTheSame) {
  Tally tally = same_program(0, false);
  EXPECT_EQ(tally.diff["same"], kZones);
  EXPECT_EQ(tally.check["pass"], 2 * kZones);
}

TEST_F(Regression, DriftBetweenStretchesIsNoChange) {
  Tally tally = same_program(0.15, false);
  // Now and then one run is slower in every stretch, which no test can tell from a change.
  EXPECT_GE(tally.diff["same"] + tally.diff["unclear"], kZones * 99 / 100);
  EXPECT_GE(tally.diff["same"], kZones * 9 / 10);
  EXPECT_EQ(tally.check["pass"], 2 * kZones);
}

TEST_F(Regression, BusySpellsAreNeverABreach) {
  Tally tally = same_program(0.15, true);
  EXPECT_EQ(tally.diff["same"] + tally.diff["unclear"], kZones);
  EXPECT_EQ(tally.check["pass"] + tally.check["error"], 2 * kZones);
}

}  // namespace
}  // namespace tickline::test
