// Real programs that track transactions.

#include <fmt/format.h>

#include <bit>
#include <csignal>
#include <filesystem>
#include <set>
#include <sstream>

#include "model/step_words.hpp"
#include "runtime/recording.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using Lines = std::vector<std::string>;
using StoredStep = MemorySink::StoredStep;

struct Tracked : Recording {
  explicit Tracked(const std::string& name, Lines arguments = {},
                   const record::RecordOptions& options = {}, int status = 0)
      : Recording((arguments.insert(arguments.begin(), program(name)), arguments), options) {
    EXPECT_EQ(result.status, status);
    std::stable_sort(steps.begin(), steps.end(),
                     [](const Step& a, const Step& b) { return a.start_ns < b.start_ns; });
    for (const StoredStep& step : steps) EXPECT_TRUE(by_id.emplace(step.id, &step).second);
  }

  const std::string& name_of(const Step& step) const { return sites[raw(step.site)].name; }
  const StoredStep& named(std::string_view name) const {
    for (const StoredStep& step : steps) {
      if (name_of(step) == name) return step;
    }
    throw std::logic_error("no such step");
  }
  const std::string& thread_of(std::string_view name) const {
    return tracks[raw(tracks[raw(named(name).track)].parent.value_or(TrackId{}))].name;
  }

  // A line for each step, behind a dot for each ancestor. "<" names the step that released it, and
  // "!" marks one that is unfinished.
  std::string tree(const Step* parent = nullptr, std::size_t depth = 0) const {
    std::string text;
    for (const StoredStep& step : steps) {
      if (step.parent != (parent != nullptr ? parent->id : 0)) continue;
      EXPECT_TRUE(parent == nullptr || step.trace == parent->trace);
      text += "\n" + std::string(depth, '.') + describe(step) + tree(&step, depth + 1);
    }
    return text;
  }

  std::string describe(const StoredStep& step) const {
    std::string line = step.kind == StepKind::kHandOff ? "-> "
                       : step.kind == StepKind::kWait  ? "wait "
                                                       : "";
    line += name_of(step);
    if (step.category != Category::kApp) line += fmt::format(" ({})", category_name(step.category));
    for (const auto& [key, value] : step.attributes) {
      line += " " + key + "=" + std::visit([](auto& v) { return fmt::format("{}", v); }, value);
    }
    if (step.cause != 0) {
      const Step& cause = *by_id.at(step.cause);
      line += " < " + name_of(cause.kind == StepKind::kSignal ? *by_id.at(cause.parent) : cause);
    }
    return line + (step.has_error ? " ERROR" : "") + (step.finished ? "" : "!");
  }

  // As outline(), for the tracks of one name.
  Lines zones_of(std::string_view track) const {
    Lines lines;
    const Lines all = outline();
    for (std::size_t index = 0; index < zones.size(); ++index) {
      if (tracks[raw(zones[index].track)].name == track) lines.push_back(all[index]);
    }
    return lines;
  }

  std::map<StepId, const StoredStep*> by_id;
};

TEST(EveryStep, IsRecordedFromCAndCpp) {
  for (const char* name : {"every_step_c", "every_step_cpp"}) {
    const Tracked recording(name);
    EXPECT_EQ(recording.tree(), R"(
scroll network=3g
.input (queue)
.abandon
search cached=true device=tablet hits=-7 network=wifi query=red "shoes" ratio=0.5
.download (network) < locate
.-> locate (sensor)
..locate
...signal
...read (disk) error=no such file ERROR
....signal
.wait any (queue) < locate
.wait all (queue) < read
.wait late (query) timed_out=true
.results
pay beta=false build=42 network=3g scale=1.5
.wait bank (server)
.failure reason=declined)");
    EXPECT_EQ(recording.named("search").kind, StepKind::kAction);
    EXPECT_EQ(recording.named("results").kind, StepKind::kUpdate);
    EXPECT_EQ(recording.named("failure").kind, StepKind::kFailure);
    EXPECT_EQ(recording.named("abandon").kind, StepKind::kAbandon);
    EXPECT_EQ(recording.sites[raw(recording.named("search").site)].path, "shop");
    EXPECT_EQ(recording.named("input").start_ns, recording.named("scroll").start_ns);
    EXPECT_GT(recording.named("input").end_ns - recording.named("input").start_ns, 4'900'000'000);
    EXPECT_THAT(recording.warnings, IsEmpty());
  }
}

TEST(EveryStep, LeavesNothingWhenDisabled) {
  EXPECT_EQ(run({program("every_step_disabled")}).out, "no context is left\n");
  EXPECT_EQ(read_file(program("every_step_disabled")).find("after the job"), std::string::npos);
}

TEST(Wrappers, WorkWithoutARecorderAndDisabled) {
  const std::map<std::string, Lines> scenarios{
      {"wrappers", {"callbacks", "kinds_of_functions", "futures", "condition", "many_at_once"}},
      {"coroutines", {"across_threads", "promise_base", "foreign_tasks", "many_hops"}}};
  for (const auto& [name, all] : scenarios) {
    for (const std::string& scenario : all) {
      for (const std::string& build : {name, name + "_disabled"}) {
        const RunResult result = run({program(build), scenario});
        EXPECT_EQ(result.status, 0) << build << " " << scenario << ": " << result.err;
      }
    }
  }
}

TEST(Wrappers, AContextDoesNotLeakIntoAPoolsNextJob) {
  const Tracked recording("wrappers", {"callbacks"});
  EXPECT_EQ(recording.tree(), R"(
tap count=3 flag=true real=0.25 text=abc
.-> decode (queue)
..decode
...never ended (render)!
....picture)");
  EXPECT_EQ(recording.steps.size(), 5U);
  EXPECT_EQ(recording.thread_of("tap"), "main");
  EXPECT_EQ(recording.thread_of("picture"), "worker");
}

TEST(Wrappers, TakeAnyFunctionAndSeeExceptions) {
  EXPECT_EQ(Tracked("wrappers", {"kinds_of_functions"}).tree(), R"(
tap
.-> mutable (queue)
..mutable
..mutable
.-> generic (queue)
..generic
.-> move-only (queue)
..move-only
..move-only
.-> throws (queue)
..throws ERROR
.sorry)");
}

TEST(Wrappers, AFuturesWaitIsReleasedByTheWorkThatGaveItsValue) {
  EXPECT_EQ(Tracked("wrappers", {"futures"}).tree(), R"(
tap
.-> add (queue)
..add
...signal
.wait add (queue) < add
.wait position (sensor) timed_out=true
.-> gps (queue)
..gps
...signal
.wait position (sensor) < gps
.-> throws (queue)
..throws ERROR
...signal
.wait throws (queue) < throws
.failure reason=thrown)");
}

TEST(Wrappers, LettingGoOfTheFutureOfAnAsyncIsAWait) {
  EXPECT_EQ(Tracked("wrappers", {"dropped_futures"}).tree(), R"(
tap
.-> dropped (queue)
..dropped
...signal
.wait dropped (queue) < dropped
.-> replaced (queue)
..replaced
...signal
.wait replaced (queue) < replaced
.screen)");
}

TEST(Wrappers, AWaitForBothIsReleasedByTheLater) {
  for (const char* scenario : {"condition", "named_condition"}) {
    EXPECT_EQ(Tracked("wrappers", {scenario}).tree(), R"(
tap
.-> first (queue)
..first
...signal
.-> second (queue)
..second
...signal
.wait both (queue) < second
.wait third (queue) timed_out=true
.screen)");
  }
}

TEST(Wrappers, TransactionsThatShareThreadsStayApart) {
  const Tracked recording("wrappers", {"many_at_once"}, {.lossless = true});
  std::map<TraceId, std::vector<std::int64_t>> indices;
  for (const StoredStep& step : recording.steps) {
    for (const auto& [key, value] : step.attributes)
      indices[step.trace].push_back(std::get<std::int64_t>(value));
  }
  EXPECT_EQ(recording.steps.size(), 5 * 2000U);
  EXPECT_EQ(indices.size(), 2000U);
  for (const auto& [trace, both] : indices) ASSERT_THAT(both, ElementsAre(both[0], both[0]));
}

TEST(Attributes, ThoseOfTheProcessAreNeverTorn) {
  const Tracked recording("wrappers", {"changing_attributes"}, {.lossless = true});
  EXPECT_EQ(recording.steps.size(), 20'000U);
  for (const StoredStep& step : recording.steps) {
    const auto& text = std::get<std::string>(step.attributes.at("network"));
    ASSERT_EQ(text, std::string(1 + 9 * (text.at(0) - 'a'), text[0]));
  }
}

TEST(Attributes, LongOnesAreCutOrRefusedAloud) {
  const Tracked recording("wrappers", {"long_attributes"});
  EXPECT_EQ(recording.tree(), "\ntap long=" + std::string(2048, 'x'));
  EXPECT_THAT(recording.warnings, ElementsAre(Key("text_cut")));
  EXPECT_EQ(run({program("wrappers"), "long_attributes"}).out, "refused\n");
}

TEST(Coroutines, TakeTheirStepsAndZonesFromThreadToThread) {
  const Tracked recording("coroutines", {"across_threads"});
  EXPECT_EQ(recording.tree(), R"(
tap
.-> load (queue)
..load
...fetch
....wait load (disk)
....parse
...wait load (queue)
...wait load (queue) < compute
...-> compute (queue)
....compute
.....signal
...page
...signal
.after)");
  EXPECT_EQ(recording.thread_of("parse"), "disk");
  EXPECT_EQ(recording.thread_of("page"), "ui");
  EXPECT_THAT(recording.zones_of("main"), ElementsAre("handler", ".after"));
  EXPECT_THAT(recording.zones_of("load"), ElementsAre("whole", ".across", ".draw"));
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Coroutines, ATrackedPromiseNeedsNoWrappers) {
  EXPECT_EQ(Tracked("coroutines", {"promise_base"}).tree(), R"(
tap
.-> task (queue)
..task
...-> task (queue)
....task
.....wait task (queue)
.....select (query)
.....signal
...wait task (queue) < task
...rows
...signal)");
}

TEST(Coroutines, ALazyTaskOfAnotherLibraryReleasesItsCaller) {
  EXPECT_EQ(Tracked("coroutines", {"foreign_tasks"}).tree(), R"(
tap
.-> parent (queue)
..parent
...wait parent (queue) < child
...-> child (queue)
....child
.....wait child (queue)
.....signal
...signal)");
}

TEST(Coroutines, OneThatIsDestroyedWhileSuspendedEndsOnlyItsOwn) {
  const Tracked recording("coroutines", {"destroyed_while_suspended"});
  EXPECT_EQ(recording.tree(), R"(
tap
.-> task (queue)
..task
...inside
....wait task (queue)
...signal)");
  EXPECT_THAT(recording.zones_of("main"), ElementsAre("outside"));
  EXPECT_THAT(recording.zones_of("task"), ElementsAre("inside"));
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Coroutines, ManyShareAsFewTracksAsWereAliveAtOnce) {
  const Tracked recording("coroutines", {"many_hops"}, {.lossless = true});
  EXPECT_EQ(recording.finished("outer"), 1000);
  EXPECT_EQ(recording.finished("inner"), 4000);
  for (const auto& zone : recording.zones) ASSERT_EQ(zone.depth, zone.name == "inner" ? 1U : 0U);
  EXPECT_LE(std::ranges::count(recording.tracks, TrackKind::kFiber, &Track::kind), 50);
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Fibers, KeepTheirZonesNestedAndTheirContext) {
  const Tracked recording("tracking_situations", {"fibers", "1"});
  const Lines turns{"outer", ".turn %d", "..leaf", ".turn %d", "..leaf", ".turn %d", "..leaf"};
  EXPECT_EQ(recording.zones_of("first"), turns);
  EXPECT_EQ(recording.zones_of("second").back(), "left open!");
  EXPECT_THAT(recording.zones_of("main"), ElementsAre("scheduler", ".between", ".between",
                                                      "scheduler", ".between", ".between"));
  EXPECT_EQ(recording.tree(),
            "\nleft\n.resumed\n.resumed\n.resumed\nright\n.resumed\n.resumed\n.resumed");
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Fibers, OutlastChunks) {
  const Tracked recording("tracking_situations", {"fibers", "20000"},
                          {.lossless = true, .buffer_bytes = kTlMinBufferBytes});
  EXPECT_EQ(recording.finished("leaf"), 6 * 20'000);
  EXPECT_EQ(recording.finished("turn %d"), 6);
  EXPECT_EQ(recording.finished("scheduler"), 4);
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Fibers, GiveNoZoneAWrongDepthWhenEventsAreDropped) {
  const Tracked recording("tracking_situations", {"fibers", "200000"},
                          {.buffer_bytes = kTlMinBufferBytes});
  const std::map<std::string, std::uint32_t> depths{
      {"outer", 0}, {"turn %d", 1}, {"leaf", 2}, {"scheduler", 0}, {"between", 1}};
  EXPECT_GT(recording.finished("leaf"), 0);
  for (const auto& zone : recording.zones) {
    if (!zone.finished) continue;
    ASSERT_EQ(zone.depth, depths.at(zone.name));
    const bool is_on_fiber = recording.tracks[raw(zone.track)].kind == TrackKind::kFiber;
    ASSERT_EQ(is_on_fiber, zone.name != "scheduler" && zone.name != "between");
  }
  EXPECT_THAT(recording.warnings, testing::Not(Contains(Key("damaged_buffer"))));
}

TEST(Situations, StepsThatACrashLeavesOpenAreUnfinished) {
  EXPECT_EQ(Tracked("tracking_situations", {"crash"}, {}, 128 + SIGKILL).tree(),
            "\ntap!\n.done\n.doomed last words=1!");
}

TEST(Situations, AForkedChildGoesOnInTheTransaction) {
  const Tracked recording("tracking_situations", {"forks"});
  EXPECT_EQ(recording.tree(), "\ntap\n.in child\n.in parent");
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Situations, APauseLeavesOutWholeSteps) {
  const Tracked recording("tracking_situations", {"pauses"});
  EXPECT_EQ(recording.tree(), "\ntap\n.before");
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Situations, IdsDifferBetweenThreadsForksAndRuns) {
  std::set<std::uint64_t> ids;
  std::array<int, 128> ones{};
  for (int round = 0; round < 2; ++round) {
    std::istringstream lines(run({program("tracking_situations"), "ids"}).out);
    for (std::array<std::uint64_t, 3> id{}; lines >> std::hex >> id[0] >> id[1] >> id[2];) {
      ids.insert(id.begin(), id.end());
      for (int bit = 0; bit < 128; ++bit)
        ones[bit] += static_cast<int>(id[bit / 64] >> bit % 64 & 1);
    }
  }
  EXPECT_EQ(ids.size(), 3 * 1600U);
  // Ten standard deviations.
  for (const int count : ones) EXPECT_NEAR(count, 800, 200);
}

TEST(Situations, NamesFromOutsideLeaveRoomForTheProgramsOwn) {
  const Tracked recording("tracking_situations", {"many_names"},
                          {.lossless = true, .buffer_bytes = kTlMinBufferBytes});
  EXPECT_EQ(recording.steps.size(), 20'002U);
  EXPECT_EQ(recording.name_of(recording.steps[1]), "GET /users/0");
  EXPECT_EQ(recording.name_of(recording.steps[20'000]), "(too many names)");
  EXPECT_EQ(recording.name_of(recording.steps.back()), "a later literal");
  EXPECT_EQ(recording.finished("a later zone"), 1);
  EXPECT_THAT(recording.warnings, ElementsAre(Key("too_many_step_names")));
}

TEST(Situations, EveryStepOfAFloodIsWholeOrCounted) {
  const Tracked recording("tracking_situations", {"flood"}, {.buffer_bytes = kTlMinBufferBytes});
  // A step lacks its begin, or its end, or nothing.
  EXPECT_EQ(std::ranges::count(recording.steps, true, &Step::finished) + recording.dropped_events(),
            100'000);
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(Situations, PlainSpansEndOnOtherThreads) {
  const Tracked recording("tracking_situations", {"spans"});
  EXPECT_EQ(std::ranges::count(recording.spans, true, &Span::finished), 1000);
  EXPECT_THAT(recording.warnings, IsEmpty());
}

TEST(PlugIns, ShareTheContextOfTheirHost) {
  const std::string plugin = program("libtracking_plugin.so");
  EXPECT_EQ(run({program("tracking_situations"), "plugin", plugin}).out, "shared\n");
  EXPECT_EQ(Tracked("tracking_situations", {"plugin", plugin}).tree(), "\ntap\n.step in plug-in");
}

TEST(PlugIns, ShareAContextThatOutlivesTheFirst) {
  const TempFolder folder;
  const Lines plugins{program("libtracking_plugin.so"), folder.file("second.so")};
  std::filesystem::copy_file(plugins[0], plugins[1]);
  EXPECT_EQ(run({program("untracked_host"), plugins[0], plugins[1]}).out, "shared\nunloaded\n");
  EXPECT_EQ(Tracked("untracked_host", plugins).tree(),
            "\nin plug-in set by=plug-in!\n.step in plug-in");
}

}  // namespace
}  // namespace tickline::test
