// The commands and the timeline's routes, on a small capture and on a program that hangs.

#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "activity/scene.hpp"
#include "reports/report.hpp"
#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// t0  frame [0, 1000), waits for "assets" in [100, 500) and holds it in [500, 600)
// t1  save [0, 600) with open [10, 120) and compress [120, 480); holds it in [50, 490)
class Activity : public testing::Test {
 protected:
  static constexpr TrackId kMain{0};
  static constexpr TrackId kSaver{1};

  Activity() {
    add_zones();
    const LockId lock = scene->add_lock({Scene::kProcess, "assets"});
    scene->add_lock_event({kMain, lock, 0xf0, LockAction::kWait, 100, 500});
    scene->add_lock_event({kMain, lock, 0xf0, LockAction::kHold, 500, 600, false, true, 1});
    scene->add_lock_event({kSaver, lock, 0xf0, LockAction::kHold, 50, 490, false, true, 1});
    const LockId ready = scene->add_lock({Scene::kProcess, "re\x1b[ady", "", true});
    scene->add_lock_event({kSaver, ready, 8, LockAction::kTimedOutWait, 700, 900});
    for (const ThreadSlice& slice : {ThreadSlice{kMain, ThreadState::kRunning, -50, 100, 0},
                                     {kMain, ThreadState::kSleeping, 100, 500, 0},
                                     {kMain, ThreadState::kRunning, 500, 700, 1},
                                     {kMain, ThreadState::kPreempted, 700, 750, 1},
                                     {kMain, ThreadState::kRunning, 750, 1100, 3}}) {
      scene->add_thread_slice(slice);
    }
    const StackId outer = scene->add_stack(kNoStack, scene->add_symbol({"main"}));
    scene->add_stack_sample(
        {kSaver, 200, scene->add_stack(outer, scene->add_symbol({"deflate", "libz"})), 99});
    add_stats();
    scene.reader();
  }

  void add_zones() {
    const SiteId frame =
        scene->add_site({.name = "frame", .group = "Game", .role = SiteRole::kStall});
    scene->add_zone_events(kMain, std::array{ZoneEvent::begin(0, frame), ZoneEvent::end(1000)});
    scene->add_zone_events(
        kSaver, std::array{ZoneEvent::begin(0, scene->add_site({"save"})),
                           ZoneEvent::begin(10, scene->add_site({"open"})), ZoneEvent::end(120),
                           ZoneEvent::begin(120, scene->add_site({"compress"})),
                           ZoneEvent::end(480), ZoneEvent::end(600)});
  }

  void add_stats() {
    scene->set_group({.name = "Game", .category = "Core", .was_ever_off = true});
    scene->add_frame({scene->add_frame_set({Scene::kProcess, "render", "", 16}), 0, 0, 1000});
    const PlotId calls =
        scene->add_plot({.name = "ai (calls)", .kind = PlotKind::kCalls, .group = "Game"});
    scene->add_plot({.name = "ai", .kind = PlotKind::kTime, .group = "Game", .partner = calls});
    scene->add_plot({.name = "ai !", .kind = PlotKind::kCounter, .group = "Game"});
    const PlotId pool =
        scene->add_plot({.name = "heap", .kind = PlotKind::kPool, .starts_at_zero = true});
    for (std::uint32_t id = 0; id <= raw(pool); ++id) scene->add_plot_sample(PlotId{id}, 0, 1.0);
    scene->add_allocation({pool, kSaver, 130, SiteId{4}, 2048, 1});
    scene->add_allocation({pool, kMain, 640, SiteId{4}, -2048, 1, true});
  }

  std::string text(std::vector<std::string> arguments) const {
    arguments.push_back(scene.path());
    const RunResult result = run_tickline(arguments);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }
  json get(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    return json::parse(text(arguments));
  }

  std::string route(std::string_view name, const std::map<std::string, std::string>& parameters) {
    reports::Arguments arguments;
    for (const auto& [key, value] : parameters) arguments.add(key, value);
    for (const reports::Report& report : reports::all_reports()) {
      if (report.name == name)
        return report.prepare(arguments, {.json = true})(scene.reader()).body;
    }
    return "";
  }
  json item(const char* lane, const char* row, const char* time, const char* step = "here") {
    return json::parse(
        route("item", {{"lane", lane}, {"row", row}, {"time", time}, {"step", step}}))["item"];
  }

  Scene scene{2, 1000};
};

TEST_F(Activity, LocksNamesTheHolderAndWhatItDid) {
  const json all = get({"locks"});
  const json& lock = all["locks"][0];
  EXPECT_EQ(lock["acquisitions"], 2);
  EXPECT_EQ(lock["contended_share"], 0.5);
  EXPECT_EQ(lock["holds"]["total_ns"], 540);
  EXPECT_EQ(lock["waits"]["p99_ns"], 400);
  EXPECT_EQ(lock["waiters"][0]["holder"], "t1");
  EXPECT_EQ(all["conditions"][0]["timeouts"], 1);
  ASSERT_EQ(all["longest_waits"].size(), 1U);
  EXPECT_EQ(all["longest_waits"][0]["holder"]["zones"][1]["name"], "compress");
  EXPECT_EQ(all["deadlock"], false);
  EXPECT_THAT(text({"locks"}), ContainsRegex("assets +400 ns +100 ns +t0 +frame +t1 +compress"));
  EXPECT_THAT(text({"locks"}), Not(HasSubstr("\x1b")));
}

TEST_F(Activity, LocksTakesASelection) {
  EXPECT_EQ(get({"locks", "--thread", "t1"})["locks"][0]["contended"], 0);
  EXPECT_EQ(get({"locks", "--from", "100"})["locks"][0]["waiters"][0]["holder"], "t1");
  EXPECT_THAT(text({"locks", "--to", "200"}),
              ContainsRegex("t0 +waits +assets +0xf0 +100 ns +frame +t1"));
  EXPECT_EQ(get({"locks", "--to", "200", "--limit", "1"})["hidden_rows"], 1);
  EXPECT_EQ(text({"locks", "--filter", "nothing"}), "No locks match.\n");
  EXPECT_EQ(run_tickline({"locks", scene.path(), "--longest", "1001"}).status, 2);
}

TEST_F(Activity, ThreadsAreClippedToTheCapture) {
  const json threads = get({"threads"})["threads"];
  ASSERT_EQ(threads.size(), 1U);
  EXPECT_EQ(threads[0]["running_ns"], 550);
  EXPECT_EQ(threads[0]["switches"], 2);
  EXPECT_EQ(threads[0]["longest_preemption"]["start_ns"], 700);
  EXPECT_THAT(text({"threads"}),
              ContainsRegex("t0 +550 ns +55.0% +50 ns +50 ns +400 ns +1 +1 +2 +0-1,3\n"));
  EXPECT_THAT(text({"threads", "--thread", "t1"}), HasSubstr("No thread's state is known"));
}

TEST_F(Activity, MemoryListsWhatIsLiveAtTheEndOrThePeak) {
  EXPECT_THAT(text({"memory"}), HasSubstr("Nothing is live in heap at the end"));
  EXPECT_THAT(text({"memory", "--at", "peak"}), ContainsRegex("compress +- +1 +2.00 KiB +100.0%"));
  const json pool = get({"memory", "--to", "600"})["pools"][0];
  EXPECT_EQ(pool["peak_ns"], 130);
  EXPECT_EQ(pool["live"][0]["size_bytes"], 2048);
  EXPECT_EQ(text({"memory", "--thread", "t0"}), "No allocations match.\n");
}

TEST_F(Activity, InfoShowsCountsAndGroups) {
  EXPECT_THAT(text({"info"}), ContainsRegex("Locks +4 events"));
  EXPECT_THAT(text({"info"}), ContainsRegex("Game +Core +part of the time"));
  EXPECT_EQ(get({"info"})["groups"][0]["was_ever_off"], true);
  EXPECT_EQ(get({"info", "--from", "500"})["lock_events"], 2);
}

TEST_F(Activity, InfoNoticesMissingEventsAndBrokenStacks) {
  for (const auto& [script, cause] :
       {std::pair("DELETE FROM symbols", "a call stack is broken"),
        {"DELETE FROM blocks WHERE kind = 9", "events are missing"}}) {
    const TempFolder folder;
    const std::string copy = folder.file("copy.tickline");
    std::filesystem::copy_file(scene.path(), copy);
    store::Database(copy, "", store::Database::Access::kWrite, copy).execute(script);
    const RunResult result = run_tickline({"info", copy});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST_F(Activity, LayoutKeepsAThreadsLanesTogetherAndCallsBehindTheirTime) {
  const json layout = json::parse(route("layout", {}));
  std::map<std::string, json> lanes;
  std::string ids;
  for (const json& lane : layout["lanes"]) {
    ids += lane["id"].get<std::string>() + " ";
    lanes[lane["id"]] = lane;
  }
  EXPECT_EQ(ids, "f0 z0 t0 l0 z1 l1 k1 m0 p3 p1 p0 p2 ");
  EXPECT_EQ(layout["has_samples"], true);
  EXPECT_EQ(lanes["f0"]["budget_ns"], 16);
  EXPECT_EQ(lanes["k1"]["kind"], "samples");
  EXPECT_EQ(lanes["l1"]["track_id"], 1);
  EXPECT_EQ(lanes["z0"]["track_kind"], "thread");
  EXPECT_EQ(lanes["p1"]["plot_kind"], "time");
  EXPECT_EQ(lanes["p1"]["group"], "Game");
  EXPECT_EQ(lanes["p3"]["starts_at_zero"], true);
}

TEST_F(Activity, TheTimelineNamesLocksRolesAndSamples) {
  const std::string reply = route("timeline", {{"tracks", "z0,t0,l0,k1"}});
  std::uint32_t header_bytes = 0;
  std::memcpy(&header_bytes, reply.data(), 4);
  const json header = json::parse(reply.substr(4, header_bytes));
  EXPECT_EQ(header["locks"],
            json::parse(R"([{"id":0,"name":"assets","path":"","is_condition":false}])"));
  EXPECT_EQ(header["sites"][0]["role"], "stall");
  EXPECT_EQ(header["labels"], json({"deflate"}));
  EXPECT_EQ(header["lanes"][1]["count"], 5);
}

TEST_F(Activity, ItemsOfEveryLane) {
  const json wait = item("l0", "0", "300");
  EXPECT_EQ(wait["lock"]["address"], "0xf0");
  EXPECT_EQ(wait["holder"]["thread"], "t1");
  EXPECT_EQ(wait["holder"]["overlap_ns"], 390);
  EXPECT_EQ(item("l0", "1", "550")["action"], "hold");
  EXPECT_EQ(item("l0", "1", "550", "parent"), nullptr);
  EXPECT_EQ(item("t0", "1", "720")["state"], "preempted");
  EXPECT_EQ(item("t0", "0", "600", "next")["core"], 3);
  const json sample = item("k1", "0", "200");
  EXPECT_EQ(sample["cpu_ns"], 99);
  EXPECT_EQ(sample["stack"][0]["module"], "libz");
  EXPECT_EQ(sample["stack"][1]["function"], "main");
  const json zone = item("z0", "0", "1");
  EXPECT_EQ(zone["site"]["group"], "Game");
  EXPECT_EQ(
      zone["states"],
      json({{"running_ns", 550}, {"preempted_ns", 50}, {"sleeping_ns", 400}, {"syscall_ns", 0}}));
  EXPECT_EQ(item("z1", "0", "1")["states"], nullptr);
  EXPECT_THROW(item("p0", "0", "0"), reports::UsageError);
}

TEST(ActivityReports, SayHowToGetWhatACaptureLacks) {
  Scene scene(1, 10);
  scene.reader();
  for (const auto& [command, hint] : {std::pair("locks", "tickline::Mutex"),
                                      {"threads", "perf_event_open"},
                                      {"memory", "TL_ALLOC"}}) {
    const RunResult result = run_tickline({command, scene.path()});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, HasSubstr(hint));
  }
}

TEST(ActivityReports, ShowTheDeadlockAndTheLeakOfAKilledProgram) {
  const TempFolder folder;
  const std::string path = folder.file("hung.tickline");
  const RunResult recorded =
      run_tickline({"record", "-o", path, "--", binary_path("bin/activity_deadlock")});
  ASSERT_EQ(recorded.status, 137) << recorded.err;
  const std::string locks = run_tickline({"locks", path}).out;
  EXPECT_THAT(locks, HasSubstr("a deadlock stops 2 threads"));
  EXPECT_THAT(locks, ContainsRegex("saver +DEADLOCKED +assets [^\n]* save +loader\n"));
  EXPECT_THAT(locks, ContainsRegex("loader +DEADLOCKED +world [^\n]* load +saver\n"));
  const json pool = json::parse(run_tickline({"memory", path, "--json"}).out)["pools"][0];
  EXPECT_EQ(pool["peak_bytes"], 130);
  ASSERT_EQ(pool["live"].size(), 1U);
  EXPECT_EQ(pool["live"][0]["name"], "leaked");
}

}  // namespace
}  // namespace tickline::test
