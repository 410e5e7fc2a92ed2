// How cycles are classified, and what counts as a violation.

#include <gmock/gmock.h>

#include "analysis/cycles/summary.hpp"
#include "cycles/loop_scene.hpp"

namespace tickline::test {
namespace {

using testing::MatchesRegex;

std::string verdicts_of(const std::vector<double>& intervals_ms) {
  LoopScene scene;
  scene.wake(0);
  scene.wake_after_ms(intervals_ms);
  return scene.verdicts();
}

TEST(Cycles, WarmUpEndsAfterTwoSteadyCyclesOrTen) {
  EXPECT_EQ(verdicts_of({3, 5, 4}), "CW..");
  EXPECT_EQ(verdicts_of({4, 5.001, 4, 2.999, 4, 4}), "CWWWWW.");
  EXPECT_EQ(verdicts_of({1004, 1004, 4, 4}), "CWWW.");
  EXPECT_EQ(verdicts_of({9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9}), "CWWWWWWWWWUU");
  EXPECT_EQ(verdicts_of({1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}), "CWWWWWWWWWEO");
}

TEST(Cycles, AnUnderrunExcusesOnlyTheNextCycle) {
  EXPECT_EQ(verdicts_of({4, 4, 7, 2, 7.000001, 1, 1.999999, 8, 4, 0}), "CW...UEOU.O");
}

TEST(Cycles, IdleAndOfflineTimeIsNoGlitch) {
  LoopScene scene;
  scene.wake_after_ms({0, 4, 4});
  scene.next.is_cold = true;
  scene.wake_after_ms({500, 4, 4});
  scene.next.value_ns = 0;
  scene.wake_after_ms({4, 0.1, 90});
  scene.next.value_ns = ms(4);
  scene.wake_after_ms({50, 4, 4});
  EXPECT_EQ(scene.verdicts(), "CW.CW.---CW.");
  const nlohmann::json loop = scene.first_loop();
  EXPECT_EQ(loop["active_ns"], ms(12));
  EXPECT_EQ(loop["warmup_histogram"], "1,5,10,10,{0|3}");
  EXPECT_EQ(loop["outliers"].size(), 0);
}

TEST(Cycles, TellsALongCallbackFromALateOne) {
  LoopScene scene;
  for (const auto& [after_ms, work_ms] : std::vector<std::pair<double, double>>{
           {0, 1}, {4, 1}, {4, 1}, {4, 9}, {9, 1}, {4, 1}, {12, 1.5}, {4, 1}, {4, 9}, {9, 9}}) {
    scene.wake(ms(after_ms), ms(work_ms));
  }
  EXPECT_EQ(scene.verdicts(), "CW.RE.L.RR");
}

TEST(Cycles, AGapOfAnotherThreadCountsOnlyIfTheLoopChangesThreads) {
  for (const bool moves : {false, true}) {
    LoopScene scene;
    scene.wake_after_ms({0, 4, 4, 40, 1, 4, 40, 4, 40});
    if (moves) scene.next.track = TrackId{1};
    scene.wake(ms(4));
    scene->add_gap({Scene::kProcess, TrackId{0}, GapReason::kOverflow, ms(12), ms(44), 9});
    scene->add_gap({Scene::kProcess, TrackId{1}, GapReason::kOverflow, ms(60), ms(61), 9});
    scene->add_gap({Scene::kProcess, std::nullopt, GapReason::kPaused, ms(99), ms(130)});
    scene->add_gap({scene->add_process({"2"}), std::nullopt, GapReason::kPaused, 0, ms(900)});
    EXPECT_EQ(scene.verdicts(), moves ? "CW.?E.?.?." : "CW.?E.U.?.");
  }
}

// The rules for a constant period, as directly as they can be written.
std::string obvious_verdicts(const std::vector<LoopEvent>& calls) {
  std::string letters;
  std::vector<bool> steady;
  for (std::size_t at = 0; at < calls.size(); ++at) {
    if (calls[at].is_cold) {
      letters += 'C';
      steady.clear();
      continue;
    }
    const double periods = static_cast<double>(calls[at].end_ns - calls[at - 1].end_ns) /
                           static_cast<double>(calls[at].value_ns);
    steady.push_back(periods >= 0.75 && periods <= 1.25);
    const bool is_warm =
        steady.size() >= 10 || std::search_n(steady.begin(), steady.end(), 2, true) != steady.end();
    const bool is_excused = letters.back() == 'W' || letters.back() == 'U';
    letters += !is_warm         ? 'W'
               : periods > 1.75 ? 'U'
               : periods >= 0.5 ? '.'
               : is_excused     ? 'E'
                                : 'O';
  }
  return letters;
}

TEST(Cycles, AConstantPeriodFollowsTheObviousRules) {
  check_property(100, [](Dice& dice, int size) {
    LoopScene scene(1, dice.between(2, 64));
    const Nanos eighth_ns = dice.one_in(2) ? dice.between(1, 9) : dice.between(1, ms(2));
    scene.next.value_ns = 8 * eighth_ns;
    const bool has_ends = dice.one_in(2);
    std::vector<LoopEvent> calls;
    for (Nanos work_ns = 0; std::ssize(calls) <= 3 * size;) {
      const bool is_cold = scene.next.is_cold = calls.empty() || dice.one_in(30);
      const Nanos after_ns = work_ns + eighth_ns * dice.between(0, 14);
      work_ns = has_ends ? eighth_ns * dice.between(0, 4) : 0;
      scene.next.track = static_cast<TrackId>(dice.between(0, 1));
      scene.wake(after_ns, has_ends ? std::optional(work_ns) : std::nullopt);
      calls.push_back(scene.next);
      calls.back().is_cold = is_cold;
    }
    std::string found = scene.verdicts();
    std::ranges::replace_if(
        found, [](char letter) { return letter == 'R' || letter == 'L'; }, 'U');
    EXPECT_EQ(found, obvious_verdicts(calls));
  });
}

constexpr Nanos frames_ns(std::int64_t count) {
  return (count * 1'000'000'000 + 24'000) / 48'000;
}

// A host with a steady clock that catches up after a stall, which comes before buffer 30.
std::string host_verdicts(Dice& dice, bool changes_size, bool splits, Nanos stall_ns) {
  LoopScene scene(1);
  const bool has_ends = dice.one_in(2);
  const std::int64_t load_percent = dice.between(1, 60);
  Nanos due_ns = 0;
  Nanos free_ns = 0;
  for (int buffer = 0; buffer < 60; ++buffer) {
    const std::int64_t size = changes_size ? dice.between(32, 1024) : 512;
    free_ns = std::max(free_ns, due_ns) + (buffer == 30 ? stall_ns : 0);
    for (std::int64_t left = size; left > 0;) {
      const std::int64_t part = splits && !dice.one_in(3) ? dice.between(1, left) : left;
      left -= part;
      scene.next.value_ns = frames_ns(part);
      const Nanos work_ns = scene.next.value_ns * load_percent / 100;
      scene.wake(free_ns - scene.next.start_ns, has_ends ? std::optional(work_ns) : std::nullopt);
      free_ns += work_ns + dice.between(0, 30'000);
    }
    due_ns += frames_ns(size);
  }
  return scene.verdicts();
}

TEST(Cycles, UnevenCallsAreNoGlitchAndHideNone) {
  check_property(150, [](Dice& dice, int) {
    const std::int64_t kind = dice.between(1, 3);
    const bool changes_size = (kind & 1) != 0;
    const bool splits = (kind & 2) != 0;
    EXPECT_THAT(host_verdicts(dice, changes_size, splits, 0), MatchesRegex("CW+\\.+")) << kind;
    EXPECT_THAT(host_verdicts(dice, changes_size, splits, ms(60)),
                MatchesRegex("CW+\\.+[UL][EO.]+"))
        << kind;
  });
}

TEST(Cycles, BlocksOfAnySizeThatComeOnTimeAreACycleEach) {
  LoopScene scene;
  Nanos after_ns = 0;
  for (const std::int64_t frames : {512, 64, 1024, 48, 48, 900, 128, 1000, 33}) {
    scene.next.value_ns = frames_ns(frames);
    scene.wake(std::exchange(after_ns, frames_ns(frames)), frames_ns(frames) / 10);
  }
  EXPECT_EQ(scene.verdicts(), "CW.......");
}

TEST(Cycles, ASplitBufferIsOneCycle) {
  LoopScene scene;
  for (int buffer = 0; buffer < 6; ++buffer) {
    scene.next.value_ns = ms(3.9);
    scene.wake(buffer == 0 ? 0 : ms(3), ms(0.9));
    scene.next.value_ns = ms(0.1);
    scene.wake(ms(1), ms(0.1));
  }
  const nlohmann::json loop = scene.first_loop();
  EXPECT_EQ(loop["work_histogram"], "1,0.25,20,2,{8|4}");
  EXPECT_EQ(loop["split_cycles"], 6);
  EXPECT_EQ(loop["load"]["max"], 0.25);
  EXPECT_EQ(loop["jitter"]["max_ns"], 0);
  EXPECT_EQ(loop["outliers"].size(), 0);
}

// "kind name count total" of each group, for cycles at 0, 4 and 8 ms.
std::vector<std::string> violations_with(std::optional<Nanos> work_ns) {
  LoopScene scene;
  for (const double after_ms : {0, 4, 4}) scene.wake(ms(after_ms), work_ns);
  const TrackId own{0};
  const LockId lock = scene->add_lock({Scene::kProcess, "voices"});
  const LockId ready = scene->add_lock({Scene::kProcess, "ready", "", true});
  scene->add_lock_event({own, lock, 1, LockAction::kWait, ms(0.1), ms(0.5)});
  scene->add_lock_event({own, lock, 1, LockAction::kHold, ms(0.5), ms(0.6), false, true, 1});
  scene->add_lock_event({TrackId{1}, lock, 1, LockAction::kWait, ms(0.5), ms(0.6)});
  scene->add_lock_event({own, ready, 2, LockAction::kWait, ms(6.5), ms(7.9)});
  scene.add_zone({.name = "read", .role = SiteRole::kStall}, ms(4.5), ms(4.8));
  for (const auto& [from_ms, to_ms] :
       {std::pair(0.2, 0.4), {1, 1.2}, {3, 4}, {4.6, 4.7}, {6.6, 7.8}})
    scene->add_thread_slice({own, ThreadState::kSleeping, ms(from_ms), ms(to_ms)});
  scene->add_thread_slice({own, ThreadState::kPreempted, ms(1.5), ms(1.6)});
  const PlotId pool = scene->add_plot({.name = "heap", .kind = PlotKind::kPool});
  scene->add_allocation({pool, own, ms(1.7), {}, 64, 1});
  scene->add_allocation({pool, TrackId{1}, ms(1.8), {}, 64, 2});
  scene->add_allocation({pool, own, ms(2.5), {}, -64, 1, true});

  std::vector<std::string> found;
  const auto source = analysis::source_of(scene.reader().catalog(), LoopId{0});
  for (const auto& group : analysis::summarise_loop(scene.reader(), source, {}).violations) {
    found.push_back(std::string(kind_name(group.worst.kind)) + " " + group.name + " " +
                    std::to_string(group.count) + " " +
                    std::to_string(group.total_ns + group.total_bytes));
  }
  return found;
}

TEST(Violations, EachWaitCountsOnceAndTheRestAfterWorkNever) {
  std::vector<std::string> expected{"lock voices 1 400000", "sleep read 1 300000",
                                    "sleep  1 200000", "allocation heap 1 64"};
  EXPECT_EQ(violations_with(ms(2)), expected);
  expected.emplace_back("free heap 1 64");
  EXPECT_EQ(violations_with(std::nullopt), expected);
}

TEST(Violations, ARestThatTheKernelDatesTooEarlyIsNone) {
  LoopScene scene;
  scene.wake(0, ms(1));
  scene->add_thread_slice({TrackId{0}, ThreadState::kSleeping, ms(0.999), ms(4)});
  EXPECT_EQ(scene.first_loop()["violation_count"], 0);
}

TEST(Violations, TheStreamFindsWhatEachWindowHolds) {
  check_property(40, [](Dice& dice, int size) {
    LoopScene scene(1, dice.between(2, 64));
    scene.next.value_ns = 20;
    const LockId lock = scene->add_lock({Scene::kProcess, "voices"});
    std::vector<LoopEvent> calls;
    for (int call = 0; call <= size; ++call) {
      if (dice.one_in(8)) scene.next.track = static_cast<TrackId>(dice.between(0, 1));
      scene.wake(20, dice.between(0, 20));
      calls.push_back(scene.next);
    }
    std::vector<Nanos> expected;
    for (Nanos time_ns = 0; time_ns < 20 * size; time_ns += dice.between(1, 50)) {
      const auto track = static_cast<TrackId>(dice.between(0, 1));
      if (dice.one_in(2)) {
        scene->add_lock_event({track, lock, 1, LockAction::kWait, time_ns, time_ns + 1});
      } else {
        scene->add_thread_slice({track, ThreadState::kSleeping, time_ns, time_ns + 1});
      }
      for (const LoopEvent& call : calls) {
        if (call.track == track && call.start_ns <= time_ns && time_ns < call.end_ns)
          expected.push_back(time_ns);
      }
    }
    std::vector<Nanos> streamed;
    analysis::ViolationFinder finder(
        scene.reader(), {}, [&](const auto& one) { streamed.push_back(one.start_ns); },
        dice.between(1, 6));
    analysis::for_each_cycle(scene.reader(), {.loop = LoopId{0}}, {[&](const auto& cycle) {
                               finder.add(cycle);
                               if (dice.one_in(9)) finder.flush();
                             }});
    finder.flush();
    std::ranges::sort(streamed);
    EXPECT_EQ(streamed, expected);
    std::vector<Nanos> asked;
    for (const LoopEvent& call : calls) {
      for (const auto& one :
           analysis::violations_in(scene.reader(), call.track, {{call.start_ns, call.end_ns}}))
        asked.push_back(one.start_ns);
    }
    EXPECT_EQ(asked, expected);
  });
}

}  // namespace
}  // namespace tickline::test
