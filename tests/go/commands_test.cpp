// Go traces through the real command.

#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "formats/go/limits.hpp"
#include "support/child_process.hpp"
#include "trace_writer.hpp"

namespace tickline::test {
namespace {

using enum formats::go::Type;
using nlohmann::json;
using testing::HasSubstr;

json ask(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const RunResult result = run_tickline(arguments);
  EXPECT_EQ(result.status, 0) << result.err;
  return json::parse(result.out);
}

TEST(GoCommands, ThreadsAndWhyKnowSystemCalls) {
  GoTrace trace;
  trace.start(0).at(10, kGoBlock, {"sleep", Lines{"net/http.serve"}}).at(20, kGoUnblock, {1, 1, 0});
  trace.at(50, kGoStart, {1, 2}).at(60, kGoStop, {"preempted", 0}).at(65, kGoStart, {1, 3});
  for (int i = 1; i <= 9; ++i) {
    const int end_ticks = 100 * i + (i == 9 ? 5000 : 20);
    trace.at(100 * i, kRegionBegin, {0, "read", 0}).at(100 * i + 10, kGoSyscallBegin, {i, 0});
    trace.at(end_ticks, kGoSyscallEnd).at(end_ticks + 10, kRegionEnd, {0, "read", 0});
  }
  const TempFolder folder;
  const std::string file = folder.write("trace.out", trace.end_generation().bytes());

  const json thread = ask({"threads", file, "--thread", "net/http.serve"}).at("threads").at(0);
  EXPECT_EQ(thread.at("thread"), "G1 net/http.serve");
  EXPECT_EQ(thread.at("syscall_ns"), 8 * 10 + 4990);
  EXPECT_EQ(thread.at("preempted_ns"), 35);
  EXPECT_EQ(thread.at("preemptions"), 1);  // The wait after a wake-up is none.
  EXPECT_THAT(run_tickline({"threads", file}).out, testing::ContainsRegex("runnable.*syscall"));
  EXPECT_EQ(ask({"sql", file, "SELECT count(*) AS n FROM thread_states WHERE state = 'syscall'"}),
            json::parse(R"([{"n": 9}])"));
  const json cause = ask({"why", file, "--zone", "read", "--budget", "1us"}).at("causes").at(0);
  EXPECT_EQ(cause.at("kind"), "sleep");
  EXPECT_EQ(cause.at("excess_ns"), 4980);
}

TEST(GoCommands, UtilizationIsTheShareOfProcessorsLeft) {
  GoTrace trace;
  trace.start(98, 4).at(200, kStwBegin, {"GC sweep termination", 0}).at(300, kStwEnd);
  trace.at(400, kGoLabel, {"GC (dedicated)"}).at(800, kGoStop, {0, 0}).at(1100, kHeapAlloc, {1});
  const TempFolder folder;
  const std::string file = folder.write("trace.out", trace.end_generation().bytes());
  const auto mmu = [&](const char* window, const char* option) -> double {
    return ask({"mmu", file, "--windows", window, option}).at("curve").at(0).at("mmu");
  };
  EXPECT_DOUBLE_EQ(mmu("100", "--percentiles"), 0);
  EXPECT_DOUBLE_EQ(mmu("1000", "--percentiles"), 0.8);
  EXPECT_DOUBLE_EQ(mmu("1000", "--per-proc"), 0.9);

  // From a trace it stores less than an import does.
  const std::string capture = folder.file("whole.tickline");
  ASSERT_EQ(run_tickline({"import", file, "-o", capture}).status, 0);
  EXPECT_GT(ask({"info", capture}).at("thread_slices"), 0);
  EXPECT_EQ(ask({"mmu", file, "--worst", "100"}), ask({"mmu", capture, "--worst", "100"}));
}

TEST(GoCommands, GoroutinesThatTakeTurnsDoNotCrumbleTheStore) {
  // Together they have more states than the store holds back.
  constexpr std::uint64_t kGoroutines = 10'000;
  constexpr std::uint64_t kTurns = 25;
  GoTrace trace;
  std::uint64_t ticks = 10;
  trace.start(0).at(5, kGoDestroy);
  for (std::uint64_t id = 2; id < 2 + kGoroutines; ++id) trace.at(++ticks, kGoCreate, {id, 0, 0});
  for (std::uint64_t turn = 1; turn <= kTurns; ++turn) {
    for (std::uint64_t id = 2; id < 2 + kGoroutines; ++id) {
      trace.at(++ticks, kGoStart, {id, turn});
      trace.at(++ticks, kGoStop, {0, 0});
    }
  }
  const TempFolder folder;
  const std::string file = folder.write("trace.out", trace.end_generation().bytes());
  const json row =
      ask({"sql", file, "SELECT count(*) AS blocks, sum(count) AS n FROM blocks WHERE kind = 10"});
  EXPECT_EQ(row.at(0), (json{{"blocks", kGoroutines + 1}, {"n", kGoroutines * (2 * kTurns + 1)}}));
}

TEST(GoCommands, GoroutinesPastTheLimitShareTracksAndLoseNothing) {
  constexpr std::uint64_t kGoroutines = formats::go::kMaxOwnTracks + 1000;
  GoTrace trace;
  trace.start(0).at(5, kGoDestroy);
  for (std::uint64_t id = 2; id <= kGoroutines; ++id) {
    trace.at(10 * id, kGoCreate, {id, 0, 0}).at(10 * id + 1, kGoStart, {id, 1});
    if (id % 100 == 0) trace.at(10 * id + 2, kRegionBegin, {0, "never ends", 0});
    trace.at(10 * id + 5, kGoDestroy);
  }
  const TempFolder folder;
  const std::string capture = folder.file("many.tickline");
  const RunResult imported =
      run_tickline({"import", "-", "-o", capture}, {.input = trace.end_generation().bytes()});
  ASSERT_EQ(imported.status, 0) << imported.err;
  EXPECT_THAT(imported.err, HasSubstr("take turns on the tracks of their function"));

  const json row = ask({"sql", capture,
                        "SELECT count(*) AS zones, max(depth) AS depth, "
                        "(SELECT count(*) FROM tracks WHERE kind = 6) AS tracks, "
                        "sum(label = 'G251000 (unknown function): ended') AS last FROM zones"})
                       .at(0);
  EXPECT_EQ(row, (json{{"zones", kGoroutines},
                       {"depth", 0},
                       {"tracks", formats::go::kMaxOwnTracks + 1},
                       {"last", 1}}));
  EXPECT_EQ(ask({"threads", capture, "--limit", "1"}).at("threads").at(0).at("running_ns"), 4000);
}

// Unedited traces of Go itself. Beside each NAME.trace.gz lies NAME.expected.json, with answers
// that were worked out without Tickline.
class RealGoTrace : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    const char* traces = std::getenv("TICKLINE_TEST_TRACES");
    if (traces == nullptr || *traces == '\0') GTEST_SKIP() << "TICKLINE_TEST_TRACES is not set";
    const std::string stem = std::string(traces) + "/go/go" + GetParam();
    expected = json::parse(read_file(stem + ".expected.json"));
    const RunResult imported = run_tickline({"import", stem + ".trace.gz", "-o", capture});
    ASSERT_EQ(imported.status, 0) << imported.err;
  }

  TempFolder folder;
  std::string capture = folder.file("real.tickline");
  json expected;
};

TEST_P(RealGoTrace, HoldsWhatTheProgramCounted) {
  const json info = ask({"info", capture});
  const json& counted = expected.at("info");
  EXPECT_EQ(info.at("complete"), true);
  EXPECT_EQ(info.at("skipped_events"), 0);
  EXPECT_EQ(info.at("messages"), expected.at("logs"));
  EXPECT_EQ(info.at("spans"), counted.at("task_ends"));
  EXPECT_EQ(info.at("spans").get<int>() + info.at("unfinished_spans").get<int>(),
            expected.at("tasks"));
  EXPECT_EQ(info.at("stack_samples"), counted.at("cpu_samples"));

  std::map<std::string, int> finished;
  const json stats = ask({"stats", capture});
  for (const json& row : stats.at("zones")) finished[row.at("name")] = row.at("count");
  finished["GC incremental sweep"] = finished["GC (sweep)"];
  int region_ends = 0;
  for (const auto& [name, begins] : expected.at("regions").items()) {
    region_ends += finished[name];
    EXPECT_EQ(finished[name], name == "main-loop" ? 0 : begins.get<int>()) << name;
  }
  EXPECT_EQ(region_ends, counted.at("region_ends"));
  for (const auto& [name, begins] : counted.at("range_begins").items()) {
    EXPECT_EQ(finished[name], begins) << name;
  }
}

constexpr double kMinimumTolerance = 1e-6;

// `flags` are those of Go's own tool. A row is a window's size, its MMU, and perhaps percentiles.
void expect_curve(const std::string& capture, const std::string& flags, const json& rows) {
  SCOPED_TRACE(flags);
  std::string kinds;
  for (const std::string kind : {"stw", "background", "assist", "sweep"}) {
    if (flags.find(kind) != std::string::npos) kinds += (kinds.empty() ? "" : ",") + kind;
  }
  std::string windows;
  std::map<std::int64_t, json> by_window;
  for (const json& row : rows) {
    windows += (windows.empty() ? "" : ",") + row.at(0).dump();
    by_window[row.at(0)] = row;
  }
  std::vector<std::string> command{"mmu", capture, "--include", kinds, "--windows", windows};
  if (flags.starts_with("perProc")) command.emplace_back("--per-proc");
  if (flags.ends_with("mut")) command.emplace_back("--percentiles");

  const json curve = ask(command).at("curve");
  ASSERT_EQ(curve.size(), rows.size());
  constexpr std::array kKeys{"window_ns", "mmu", "p99_9", "p99", "p95"};
  for (const json& point : curve) {
    const json& row = by_window.at(point.at("window_ns"));
    for (std::size_t column = 1; column < row.size(); ++column) {
      EXPECT_NEAR(point.at(kKeys.at(column)), row.at(column),
                  column == 1 ? kMinimumTolerance : 1e-4)
          << kKeys.at(column) << " at " << row.at(0);
    }
  }
}

TEST_P(RealGoTrace, HasTheCurvesOfGosMendedTool) {
  ASSERT_EQ(expected.at("mmu").size(), 5U);
  for (const auto& [flags, plot] : expected.at("mmu").items()) {
    expect_curve(capture, flags, plot.at("curve"));
  }
  for (const auto& [window, worst] : expected.at("details").items()) {
    const json found = ask({"mmu", capture, "--worst", window}).at("worst").at("windows");
    EXPECT_NEAR(found.at(0).at("utilization"), worst.at(0).at("MutatorUtil"), kMinimumTolerance);
  }
}

TEST_P(RealGoTrace, HasTheUtilizationThatBruteForceFinds) {
  json minima = json::array();
  for (const auto& [window, mmu] : expected.at("mmu_brute_force").items()) {
    minima.push_back({std::stoll(window), mmu});
  }
  expect_curve(capture, "stw|background|assist", minima);
  json percentiles = json::array();
  for (const auto& [window, values] : expected.at("percentiles_brute_force").items()) {
    percentiles.push_back(
        {std::stoll(window), values.at(0), values.at(1), values.at(2), values.at(3)});
  }
  expect_curve(capture, "stw|background|assist|mut", percentiles);
}

INSTANTIATE_TEST_SUITE_P(Go, RealGoTrace,
                         testing::Values("1.22-orders", "1.23-lru", "1.25-orders", "1.26-lru",
                                         "1.26-orders"));

}  // namespace
}  // namespace tickline::test
