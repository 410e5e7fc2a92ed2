#include <filesystem>

#include "gates/checking.hpp"

namespace tickline::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// 100 frames of 10 ms, in which "step" takes 1 ms and as many ns as the frame's index. Every tenth
// also thinks three times, and the last waits for 25 ms.
void play(ScriptedRun& run) {
  run.frames(100, 10 * kMs, [&](int index) {
    run.zone({"step", "physics", "Physics"}, kMs + index);
    for (int call = 0; call < 3 && index % 10 == 0; ++call) run.zone({"think", "ai"}, 2 * kMs);
    if (index == 99) run.zone({"wait"}, 25 * kMs);
  });
}

TEST_F(Checking, HoldsFrames) {
  write_run(capture, play);
  EXPECT_THAT(results("[[frame]]\np99='10ms'\nmax='26ms'\nhitches=0\nmin_count=101"),
              ElementsAre("render p99 10000000 pass", "render max 26000099 breach",
                          "render hitches 1 breach", "render min_count 100 breach"));
  EXPECT_THAT(results("[frame]\nname='render'\nhitch_over='10ms'\nhitches=0\nto='990ms'"),
              ElementsAre("render hitches 0 pass"));
  EXPECT_THAT(results("[[frame]]\nzone='step'\nhitch_over='1000089ns'\nhitches=10"),
              ElementsAre("step hitches 10 pass"));
}

TEST_F(Checking, HoldsZones) {
  write_run(capture, play);
  EXPECT_THAT(results("[[zone]]\nname='(ai)*'\nmean='2ms'\ntotal='59ms'\nself='60ms'\ncount=30\n"
                      "time_per_frame_p90='0ms'\ntime_per_frame_p91='5ms'\n"
                      "calls_per_frame_max=2\ncalls_per_frame_mean=0.29"),
              ElementsAre("(ai)think mean 2000000 pass", "(ai)think total 60000000 breach",
                          "(ai)think self 60000000 pass", "(ai)think count 30 pass",
                          "(ai)think time_per_frame_p90 0 pass",
                          "(ai)think time_per_frame_p91 6000000 breach",
                          "(ai)think calls_per_frame_max 3 breach",
                          "(ai)think calls_per_frame_mean 0 breach"));
  EXPECT_THAT(results("from='500ms'\n[[zone]]\ngroup='physics'\nthread='main'\nmin_count=50"),
              ElementsAre("(physics)step [Physics] min_count 50 pass"));
}

TEST_F(Checking, OneNanosecondDecidesAPercentile) {
  write_run(capture, play);
  const RunResult over = check("[[zone]]\nname='step'\np50='1000048ns'");
  EXPECT_EQ(over.status, 1);
  EXPECT_THAT(over.out, HasSubstr("1,000,049 ns"));
  EXPECT_EQ(check("[[zone]]\nname='step'\np50='1000049ns'").status, 0);
}

TEST_F(Checking, AZoneThatHangsBreaksItsMaximum) {
  write_run(capture, [](ScriptedRun& run) {
    run.zone({"step"}, kMs);
    run.writer().add_zone_events(
        run.track, std::vector{ZoneEvent::begin(kMs, run.writer().add_site({"step"}))});
    run.writer().close_track(run.track, 51 * kMs);
  });
  EXPECT_THAT(results("[[zone]]\nname='step'\nmax='2ms'"),
              ElementsAre("step max 1000000 pass", "step, unfinished max 50000000 breach"));
}

TEST_F(Checking, HoldsCountersMemoryAndLocks) {
  write_run(capture, [](ScriptedRun& run) {
    const PlotId draws = run.stat("draws", PlotKind::kCounter);
    const PlotId cull = run.stat("cull", PlotKind::kTime, PlotUnit::kNanoseconds);
    const PlotId heap = run.stat("heap", PlotKind::kMemory, PlotUnit::kBytes);
    const LockId lock = run.writer().add_lock({run.process, "assets"});
    const LockId wake = run.writer().add_lock({run.process, "wake", "", true});
    run.frames(10, kMs, [&](int index) {
      const Nanos now_ns = run.now_ns();
      if (index % 2 == 0) run.set(draws, std::int64_t{10});
      run.set(cull, 100 * kUs);
      if (index % 3 == 0) run.set(heap, std::int64_t{index == 6 ? 4096 : 1000 + index});
      run.writer().add_lock_event({run.track, lock, 1, LockAction::kWait, now_ns, now_ns + index});
      run.writer().add_lock_event(
          {run.track, lock, 1, LockAction::kHold, now_ns + 10, now_ns + 80, false, true, 1});
      run.writer().add_lock_event(
          {run.track, wake, 2, LockAction::kWait, now_ns + 90, now_ns + 900});
    });
  });
  EXPECT_THAT(results("[[counter]]\nname='draws'\nmean=5\nmin=1\ntotal=49\n"
                      "[[counter]]\nname='cull'\np99='0.1ms'"),
              ElementsAre("draws mean 5 pass", "draws min 0 breach", "draws total 50 breach",
                          "cull p99 100000 pass"));
  EXPECT_THAT(results("[[counter]]\nname='cull'\nmax=2\n[[counter]]\nname='draws'\nmax='2ms'"),
              ElementsAre(HasSubstr("max needs a unit"), HasSubstr("the unit of draws")));
  EXPECT_THAT(results("[[memory]]\nname='heap'\nfrom='4ms'\npeak='4KiB'\nat_end=1008\ngrowth=6"),
              ElementsAre("heap peak 4096 pass", "heap at_end 1009 breach", "heap growth 6 pass"));
  EXPECT_THAT(
      results("[[lock]]\nname='*'\nwaits=9\nwait_total='45ns'\nwait_max='8ns'\nhold_max='1us'"),
      ElementsAre("assets waits 10 breach", "assets wait_total 45 pass", "assets wait_max 9 breach",
                  "assets hold_max 70 pass"));
}

TEST_F(Checking, ABudgetThatMatchesNothingIsAnError) {
  write_run(capture, play);
  for (const char* budget :
       {"[[zone]]\nname='nonesuch'\ncount=0", "[[zone]]\nname='wait'\nto='1ms'\nmax='1s'",
        "[[zone]]\nname='step'\nthread='audio'\nmax='1s'",
        "[[zone]]\nname='step'\ngroup='AI'\ncount=9", "[[frame]]\nname='physics'\nhitches=9",
        "[[frame]]\nfrom='1h'\nhitches=9", "[[frame]]\nzone='nonesuch'\nhitches=9",
        "[[counter]]\nname='*'\nmax=1", "[[memory]]\nname='*'\npeak=1",
        "[[lock]]\nname='*'\nwaits=1"}) {
    EXPECT_THAT(results(budget), ElementsAre(StartsWith("error: no "))) << budget;
  }
  const RunResult mixed = check("[[frame]]\nmax='1ms'\n\n[[zone]]\nname='Step'\nmax='1s'");
  EXPECT_EQ(mixed.status, 2);
  EXPECT_THAT(mixed.out, HasSubstr("BREACH"));
  EXPECT_THAT(mixed.err, HasSubstr("b.toml:4: no zone matches 'Step'; there is (physics)step"));
}

TEST_F(Checking, DroppedEventsSpoilOnlyTheBudgetsThatRestOnThem) {
  write_run(capture, [](ScriptedRun& run) {
    const TrackId audio = run.writer().add_track({.process = run.process, .name = "audio"});
    run.writer().add_gap({run.process, audio, GapReason::kOverflow, 5 * kMs, 6 * kMs, 3});
    run.set(run.stat("heap", PlotKind::kMemory, PlotUnit::kBytes), std::int64_t{1});
    play(run);
  });
  const std::string step = "[[zone]]\nname='step'\nmax='1s'\n";
  EXPECT_THAT(check(step).err, HasSubstr("dropped_events"));
  EXPECT_EQ(check(step).status, 2);
  EXPECT_EQ(check(step + "thread='main'").status, 0);
  EXPECT_EQ(check(step, {"--from", "7ms"}).status, 0);
  EXPECT_EQ(check("[[frame]]\nmax='1s'").status, 2);
  EXPECT_THAT(results("from='7ms'\n[[memory]]\nname='heap'\npeak=9"),
              ElementsAre("heap peak 1 error"));
}

TEST_F(Checking, SkippedPacketsAndEventsPastALimitAreNeverAPass) {
  for (const char* code :
       {"broken_packet", "broken_compression", "huge_packet", "packet_loss", "lost_state",
        "too_many_sequences", "too_many_fibers", "too_many_loops", "too_many_live_blocks"}) {
    std::filesystem::remove(capture);
    write_run(capture, [&](ScriptedRun& run) {
      play(run);
      run.writer().add_warning({code, "x", 1});
    });
    const RunResult result = check("[[zone]]\nname='step'\nmax='1s'");
    EXPECT_EQ(result.status, 2) << code;
    EXPECT_THAT(result.out, HasSubstr(code));
  }
}

TEST_F(Checking, OtherMissingDataIsNeverAPass) {
  using Spoil = std::function<void(ScriptedRun&)>;
  const std::vector<std::pair<std::string, Spoil>> cases{
      {"incomplete", [](ScriptedRun& run) { run.writer().mark_incomplete(); }},
      {"damaged_events",
       [](ScriptedRun& run) {
         run.writer().add_gap({run.process, {}, GapReason::kDamaged, 1, 2});
       }},
      {"left_running",
       [](ScriptedRun& run) {
         run.writer().add_warning({"left_running", "x", 1});
       }},
      {"'Physics' was off",
       [](ScriptedRun& run) { run.writer().set_group({.name = "Physics", .was_ever_off = true}); }},
      {"'Unseen' was off",
       [](ScriptedRun& run) { run.writer().set_group({.name = "Unseen", .was_ever_off = true}); }}};
  for (const auto& spoiled : cases) {
    std::filesystem::remove(capture);
    write_run(capture, [&](ScriptedRun& run) {
      play(run);
      spoiled.second(run);
    });
    const RunResult result = check("[[zone]]\nname='*'\nmax='1s'");
    EXPECT_EQ(result.status, 2) << spoiled.first;
    EXPECT_THAT(result.out, HasSubstr(spoiled.first));
  }
  EXPECT_EQ(check("[[zone]]\nname='step'\nmax='1s'").status, 0);
}

TEST_F(Checking, HoldsARunAgainstItsBaseline) {
  const auto paced = [](Nanos step_ns, bool drops = false) {
    return [=](ScriptedRun& run) {
      run.zone({"load"}, step_ns * 5);
      run.frames(200, 10 * kMs, [&](int index) { run.zone({"step"}, step_ns + index % 3 - 1); });
      if (drops) run.drop_events();
    };
  };
  write_run(folder.file("main.tickline"), paced(1000 * kUs));
  write_run(capture, paced(1200 * kUs));
  const std::string top = "baseline='main.tickline'\n[[regression]]\n";
  EXPECT_THAT(
      results(top + "zone='*'\np50='19.99%'\np90='20.01%'\n[[regression]]\nframe='*'\np50='0%'"),
      ElementsAre("load p50 20 skipped", "step p50 20 breach", "load p90 20 skipped",
                  "step p90 20 pass", "render p50 0 pass"));
  EXPECT_THAT(results(top + "zone='load'\np50='1%'"),
              ElementsAre(HasSubstr("too few values"), "load p50 20 skipped"));
  EXPECT_THAT(results(top + "zone='nonesuch'\np50='1%'"),
              ElementsAre(StartsWith("error: no zone")));

  const std::string strict = top + "zone='step'\np50='1%'";
  EXPECT_EQ(check(strict, {"--baseline", capture}).status, 0);
  const RunResult lossy =
      check(strict, {"--baseline", write_run(folder.file("lossy"), paced(1200 * kUs, true))});
  EXPECT_EQ(lossy.status, 2);
  EXPECT_THAT(lossy.err, AllOf(HasSubstr("in the baseline"), HasSubstr("dropped")));
  EXPECT_EQ(check(strict, {"--baseline", folder.file("absent")}).status, 2);
}

}  // namespace
}  // namespace tickline::test
