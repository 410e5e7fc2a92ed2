#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "reports/utilization/curve_cache.hpp"
#include "server/client.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

// One thread for five seconds. It collects in the second and the fourth, and compiles in the last.
constexpr const char* kSquareWave = R"([
  {"ph": "X", "name": "run", "pid": 1, "tid": 1, "ts": 0, "dur": 5000000},
  {"ph": "X", "name": "gc", "pid": 1, "tid": 1, "ts": 1000000, "dur": 1000000},
  {"ph": "X", "name": "gc", "pid": 1, "tid": 1, "ts": 1200000, "dur": 100000},
  {"ph": "X", "name": "gc", "pid": 1, "tid": 1, "ts": 3000000, "dur": 1000000},
  {"ph": "X", "name": "jit", "pid": 1, "tid": 1, "ts": 4500000, "dur": 500000}])";

// Runs commands on `file`.
class UtilizationCommand : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  RunResult mmu(Words options) const {
    options.insert(options.begin(), {"mmu", file});
    return run_tickline(options);
  }

  nlohmann::json mmu_json(Words options) const {
    options.emplace_back("--json");
    const RunResult result = mmu(options);
    EXPECT_EQ(result.status, 0) << result.err;
    return nlohmann::json::parse(result.out);
  }

  RunResult check(const std::string& keys) const {
    return run_tickline(
        {"check", file, "--budgets", folder.write("b.toml", "[[utilization]]\n" + keys)});
  }

  TempFolder folder;
  std::string file = folder.write("wave.json", kSquareWave);
};

class RecordedPauses : public UtilizationCommand {
 protected:
  void record(const Words& arguments = {}) {
    file = folder.file("run.tickline");
    Words command{"record", "-o", file, "--", binary_path("bin/utilization_pauses")};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const RunResult result = run_tickline(command);
    ASSERT_EQ(result.status, 0) << result.err;
  }

  // The utilization of exactly the time of the pause with this name.
  double during(const std::string& name, Words options = {}) const {
    const std::string query =
        "SELECT start_ns, start_ns + duration_ns end_ns FROM pauses WHERE name = '" + name + "'";
    const json pause = json::parse(run_tickline({"sql", file, query, "--json"}).out).at(0);
    options.insert(options.end(), {"--from", pause.at("start_ns").dump(), "--to",
                                   pause.at("end_ns").dump(), "--windows", "10min"});
    return mmu_json(options).at("curve").at(0).at("mmu");
  }
};

TEST_F(RecordedPauses, APauseTakesItsThreadOrTheWholeProcess) {
  record();
  for (const char* of_thread : {"minor", "mark"}) {
    EXPECT_EQ(during(of_thread), 0.5);
    EXPECT_EQ(during(of_thread, {"--processors", "4"}), 0.75);
    EXPECT_EQ(during(of_thread, {"--per-proc"}), 0);
    EXPECT_EQ(during(of_thread, {"--thread", "main"}), 0);
    EXPECT_EQ(during(of_thread, {"--thread", "worker"}), 1);
  }
  for (const char* of_process : {"major", "compact"}) {
    EXPECT_EQ(during(of_process), 0);
    EXPECT_EQ(during(of_process, {"--thread", "worker", "--per-proc"}), 0);
  }
}

TEST_F(RecordedPauses, EachKindCanBeIncludedOrLeftOut) {
  record();
  EXPECT_EQ(during("sweep"), 1);
  EXPECT_EQ(during("sweep", {"--include", "stw,sweep"}), 0.5);
  EXPECT_EQ(during("mark", {"--include", "stw"}), 1);
  EXPECT_EQ(during("major", {"--include", "assist"}), 1);
  // The worker is in that zone throughout.
  EXPECT_EQ(during("minor", {"--zone", "wait"}), 0);
  EXPECT_EQ(during("minor", {"--zone", "wait", "--include", "sweep"}), 0.5);
  EXPECT_EQ(during("minor", {"--zone", "wait", "--include", "stw"}), 0);
  EXPECT_THAT(mmu({}).out, AllOf(HasSubstr("of 2 processors"), ContainsRegex("\nstw +3 "),
                                 ContainsRegex("\nsweep +1 [^\n]*left out")));
  EXPECT_THAT(mmu({"--include", "assist"}).out, HasSubstr("No pause takes every processor"));
  EXPECT_EQ(check("window = '100us'\nmmu = '1%'").status, 1);
  EXPECT_EQ(check("window = '100us'\ninclude = 'assist'\nmmu = '50%'").status, 0);
  EXPECT_EQ(check("window = '100us'\ninclude = 'assist'\nper_proc = true\nmmu = '1%'").status, 1);
}

TEST_F(RecordedPauses, APauseThatNeverEndedIsToldOfAndFailsABudget) {
  record({"die"});
  EXPECT_THAT(mmu({}).err, HasSubstr("Pauses that never ended are left out"));
  const RunResult result = check("window = '1ms'\nmmu = '0%'");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.out, HasSubstr("unfinished_pauses"));
}

TEST_F(UtilizationCommand, TheOutermostInstancesOfAZoneServeAsPauses) {
  const json answer =
      mmu_json({"--zone", "gc", "--windows", "0,1s,2s,3s,1min", "--percentiles", "--bounded"});
  std::vector<double> minima;
  for (const json& point : answer.at("curve")) minima.push_back(point.at("mmu"));
  EXPECT_THAT(minima, testing::Pointwise(testing::DoubleEq(), {0.0, 0.0, 0.5, 1.0 / 3, 0.6}));
  const json& second = answer.at("curve").at(1);
  EXPECT_EQ(second.at("window_ns"), 1'000'000'000);
  EXPECT_NEAR(second.at("p99_9"), 0.001, 1e-6);
  EXPECT_NEAR(second.at("p99"), 0.01, 1e-6);
  EXPECT_NEAR(second.at("p95"), 0.05, 1e-6);
  EXPECT_NEAR(answer.at("curve").at(2).at("bounded"), 1.0 / 3, 1e-9);
  EXPECT_EQ(answer.at("sources").at(4).at("count"), 2);
  EXPECT_EQ(mmu_json({"--zone", "gc", "--zone", "jit"}).at("mean"), 0.5);
}

TEST_F(UtilizationCommand, ListsTheWorstWindowsOfASize) {
  const json worst = mmu_json({"--zone", "gc", "--worst", "1s", "--limit", "2"}).at("worst");
  ASSERT_EQ(worst.at("windows").size(), 2);
  const json& window = worst.at("windows").at(1);
  EXPECT_EQ(window.at("start_ns"), 3'000'000'000);
  EXPECT_EQ(window.at("utilization"), 0);
  EXPECT_EQ(window.at("lost").at("zone"), 1);
  EXPECT_EQ(window.at("main_pause").at("name"), "gc");
  EXPECT_NEAR(worst.at("p50"), 0.5, 1e-4);
  EXPECT_NEAR(worst.at("histogram").at(7).at("share"), 1.0 / 40, 1e-3);
}

TEST_F(UtilizationCommand, DrawsTheCurveInTheTerminal) {
  const RunResult result = mmu({"--zone", "gc", "--worst", "2s"});
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("had 60.0% of 1 processor over 5"), ContainsRegex("\n  0% \\|\\*"),
                    ContainsRegex("\n +1s +2s +5s\n"), ContainsRegex("\n 50% \\| +\\*+ +\\*"),
                    ContainsRegex("\n3.00 s +33.3%"),
                    ContainsRegex("\n *2.000000000s +50.0% +50.0% +gc for 1")));
}

TEST_F(UtilizationCommand, ARoughCurveHasABandAroundTheExactOne) {
  const json exact = mmu_json({"--zone", "gc"}).at("curve");
  const json rough = mmu_json({"--zone", "gc", "--rough-windows", "20"}).at("curve");
  ASSERT_EQ(rough.size(), 100);
  for (std::size_t index = 0; index < rough.size(); ++index) {
    EXPECT_EQ(rough[index].at("window_ns"), exact.at(index).at("window_ns"));
    EXPECT_LE(rough[index].at("mmu_low"), exact[index].at("mmu"));
    EXPECT_GE(rough[index].at("mmu_high"), exact[index].at("mmu"));
  }
  EXPECT_THAT(mmu({"--zone", "gc", "--rough"}).out, HasSubstr("Rough, from 1,000 windows"));
}

TEST_F(UtilizationCommand, SaysWhyThereIsNoCurve) {
  EXPECT_THAT(mmu({}).out, HasSubstr("has no pauses"));
  EXPECT_EQ(mmu_json({}).at("curve"), json::array());
  EXPECT_THAT(mmu({"--zone", "gc", "--from", "6s"}).out, HasSubstr("the capture ends at 5"));
  file = folder.write("open.json", R"([{"ph":"B","name":"gc","pid":1,"tid":1,"ts":0}])");
  EXPECT_THAT(mmu({"--zone", "gc"}).out, HasSubstr("no finished zone"));
}

TEST_F(UtilizationCommand, RefusesBadOptionsByName) {
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"--zone", "gcc"}, "gcc"},
      {{"--include", "stw,idle"}, "stw, background, assist and sweep"},
      {{"--include", "none"}, "no source"},
      {{"--windows", "1ms,soon"}, "'soon'"},
      {{"--windows", "1ms,-2ms"}, "'-2ms'"},
      {{"--worst", "big"}, "--worst"},
      {{"--worst", "1ms", "--limit", "0"}, "from 1 to 1000"},
      {{"--limit", "3"}, "needs --worst"},
      {{"--processors", "0"}, "1 or more"},
      {{"--processors", "2", "--per-proc"}, "--per-proc"},
      {{"--rough-windows", "0"}, "--rough-windows"},
      {{"--rough", "--bounded"}, "exact curve"}};
  for (const auto& [options, cause] : mistakes) {
    const RunResult result = mmu(options);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST_F(UtilizationCommand, ABudgetIsTheLeastThatIsAllowed) {
  const std::vector<std::pair<std::string, int>> statuses{
      {"window = '2s'\nmmu = '50%'", 0},
      {"window = '2s'\nmmu = '50.1%'", 1},
      {"window = '2s'\nbounded = '33%'", 0},
      {"window = '2s'\nbounded = '34%'", 1},
      {"window = '1s'\np95 = '4.9%'", 0},
      {"window = '1s'\np95 = '5.1%'", 1},
      {"window = '1s'\nprocessors = 4\nmmu = '75%'", 0},
      {"window = '3s'\nto = '3s'\nmmu = '66%'", 0}};
  for (const auto& [keys, status] : statuses) {
    EXPECT_EQ(check("zone = 'gc'\n" + keys).status, status) << keys;
  }
  EXPECT_THAT(check("zone = 'gc'\nwindow = '3s'\nmmu = '50%'").out,
              AllOf(HasSubstr("33.3"), HasSubstr("worst at 1")));
}

TEST_F(UtilizationCommand, ABudgetThatCannotBeMeasuredIsAnError) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"window = '1s'\nmmu = '1%'", "no pauses"},
      {"zone = 'gcc'\nwindow = '1s'\nmmu = '1%'", "gcc"},
      {"zone = 'gc'\nwindow = '6s'\nmmu = '1%'", "shorter than"},
      {"zone = 'gc'\nwindow = '1ms'\nto = '1s'\nmmu = '1%'", "no pause of its sources"},
      {"mmu = '1%'", "needs a window"},
      {"window = '1s'\nmmu = '101%'", "over 100%"},
      {"window = '1s'\nmmu = '1%'\ninclude = 'idle'", "'idle'"},
      {"window = '1s'\nmmu = '1%'\ninclude = 'none'", "no source"},
      {"window = '1s'\nmmu = '1%'\nper_proc = 'all'", "true or false"},
      {"window = '1s'\nmu = '1%'", "unknown key 'mu'"}};
  for (const auto& [keys, cause] : mistakes) {
    const RunResult result = check(keys);
    EXPECT_EQ(result.status, 2) << keys;
    EXPECT_THAT(result.out + result.err, HasSubstr(cause));
  }
}

TEST_F(UtilizationCommand, TheServerKeepsEachChoiceApart) {
  const View view(file);
  const std::vector<std::pair<std::string, Words>> twins{
      {"zone=gc", {"--zone", "gc"}},
      {"zone=jit", {"--zone", "jit"}},
      {"zone=gc&to=3s", {"--zone", "gc", "--to", "3s"}},
      {"zone=gc&per-proc=1", {"--zone", "gc", "--per-proc"}},
      {"zone=gc&rough=1", {"--zone", "gc", "--rough"}},
      {"zone=gc&worst=2s", {"--zone", "gc", "--worst", "2s"}},
      {"zone=gc&percentiles=1", {"--zone", "gc", "--percentiles"}},
      {"zone=gc", {"--zone", "gc"}}};
  for (const auto& [query, options] : twins) {
    EXPECT_EQ(json::parse(view.get("/api/v1/mmu?" + query).body), mmu_json(options)) << query;
  }
  EXPECT_EQ(view.get("/api/v1/mmu?zone=gc&snapshot=1").status, 400);
}

TEST_F(UtilizationCommand, TheServerForgetsTheCurvesOfAFileThatWasReplaced) {
  const std::string capture = folder.file("wave.tickline");
  ASSERT_EQ(run_tickline({"import", file, "-o", capture}).status, 0);
  const View view(capture);
  const auto mean = [&] {
    return json::parse(view.get("/api/v1/mmu?zone=gc").body).value("mean", -1.0);
  };
  EXPECT_EQ(mean(), 0.6);
  file = folder.write("all.json", R"([{"ph":"X","name":"gc","pid":1,"tid":1,"ts":0,"dur":5}])");
  ASSERT_EQ(run_tickline({"import", file, "-o", capture, "--force"}).status, 0);
  EXPECT_TRUE(eventually([&] { return mean() == 0; }));
}

TEST_F(UtilizationCommand, TheCacheLoadsAChoiceOnceAndDropsTheOldestOverItsBudget) {
  const std::string capture = folder.file("wave.tickline");
  ASSERT_EQ(run_tickline({"import", file, "-o", capture}).status, 0);
  store::Reader reader(capture);
  reports::CurveCache cache(25'000);
  std::string work;
  const auto ask = [&](const std::string& choice, const std::string& question) {
    const auto load = [&] {
      work += choice;
      return std::make_unique<const analysis::Utilization>(reader, analysis::UtilizationChoice{});
    };
    const auto write = [&](const analysis::Utilization&) {
      work += question;
      return choice + question + std::string(5000, ' ');
    };
    EXPECT_THAT(cache.answer(choice, question, load, write),
                testing::StartsWith(choice + question));
  };
  for (const char* words : {"A1", "A1", "A2", "B1", "B2", "A1", "C1", "A2", "B1"}) {
    ask({words[0]}, {words[1]});
  }
  EXPECT_EQ(work, "A12B12C1B1");
}

}  // namespace
}  // namespace tickline::test
