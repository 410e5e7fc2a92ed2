#include <set>

#include "kernel/perf_test.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

using testing::IsEmpty;
using Switches = PerfTest;

// Those that overlap the zone, cut to it.
std::vector<ThreadSlice> slices_in(const MemorySink& sink, const MemorySink::Zone& zone) {
  std::vector<ThreadSlice> slices;
  for (ThreadSlice slice : sink.thread_slices) {
    slice.start_ns = std::max(slice.start_ns, zone.start_ns);
    slice.end_ns = std::min(slice.end_ns, zone.start_ns + zone.duration_ns);
    if (slice.track == zone.track && slice.start_ns < slice.end_ns) slices.push_back(slice);
  }
  return slices;
}

std::size_t count_of(const std::vector<ThreadSlice>& slices, ThreadState state) {
  return std::count_if(slices.begin(), slices.end(),
                       [&](const ThreadSlice& slice) { return slice.state == state; });
}

// Each nap is covered without a gap, and sleeps between two stretches of running.
void expect_naps(const Recording& recording, std::int64_t count) {
  EXPECT_EQ(recording.finished("nap"), count);
  EXPECT_THAT(recording.warnings, IsEmpty());
  for (const MemorySink::Zone& zone : recording.zones) {
    if (zone.name != "nap") continue;
    const std::vector<ThreadSlice> slices = slices_in(recording, zone);
    Nanos covered_ns = 0;
    for (const ThreadSlice& slice : slices) covered_ns += slice.end_ns - slice.start_ns;
    ASSERT_EQ(covered_ns, zone.duration_ns);
    ASSERT_GE(count_of(slices, ThreadState::kSleeping), 1U);
    ASSERT_GE(count_of(slices, ThreadState::kRunning), 2U);
  }
}

TEST_F(Switches, ASleepIsSleeping) {
  expect_naps(Recording({program("scheduled"), "naps"}), 10);
}

TEST_F(Switches, CoverAZoneThatNeverEnds) {
  const Recording recording({program("scheduled"), "dies_in_a_zone"});
  EXPECT_GE(count_of(slices_in(recording, recording.zones.at(0)), ThreadState::kSleeping), 1U);
}

TEST_F(Switches, CanBeTurnedOff) {
  const Recording recording({program("scheduled"), "naps"},
                            {.kernel = {.context_switches = false}});
  EXPECT_EQ(recording.finished("nap"), 10);
  EXPECT_THAT(recording.thread_slices, IsEmpty());
  EXPECT_FALSE(recording.result.why_no_switches);
}

TEST_F(Switches, SpinnersOnOneCorePreemptEachOther) {
  const Recording recording({program("scheduled"), "competes"});
  ASSERT_EQ(recording.finished("spin"), 2);
  std::vector<ThreadSlice> running;
  for (const MemorySink::Zone& zone : recording.zones) {
    const std::vector<ThreadSlice> slices = slices_in(recording, zone);
    EXPECT_GE(count_of(slices, ThreadState::kPreempted), 5U);
    for (const ThreadSlice& slice : slices) {
      EXPECT_EQ(Number(std::int64_t{slice.core}), recording.samples.at(0).value);
      if (slice.state == ThreadState::kRunning) running.push_back(slice);
    }
  }
  std::sort(running.begin(), running.end(),
            [](const ThreadSlice& a, const ThreadSlice& b) { return a.start_ns < b.start_ns; });
  for (std::size_t index = 1; index < running.size(); ++index)
    EXPECT_LE(running[index - 1].end_ns, running[index].start_ns);
}

TEST_F(Switches, AThreadIsFollowedFromCoreToCore) {
  const Recording recording({program("scheduled"), "migrates"});
  ASSERT_EQ(recording.zones.size(), 200U);
  for (const MemorySink::Zone& zone : recording.zones) {
    for (const ThreadSlice& slice : slices_in(recording, zone))
      EXPECT_EQ("on " + std::to_string(slice.core), zone.label);
  }
  ASSERT_THAT(recording.thread_slices, testing::Not(IsEmpty()));
  for (std::size_t index = 1; index < recording.thread_slices.size(); ++index)
    EXPECT_EQ(recording.thread_slices[index - 1].end_ns, recording.thread_slices[index].start_ns);
}

TEST_F(Switches, AThousandShortThreadsEachHaveTheirOwn) {
  expect_naps(Recording({program("scheduled"), "many_threads"}), 1000);
}

TEST_F(Switches, SlicesKeepToTheEventsOfTheirThread) {
  const Recording recording({program("scheduled"), "one_thread_at_a_time"});
  expect_naps(recording, 6);
  for (const MemorySink::Zone& zone : recording.zones) {
    if (recording.tracks.at(raw(zone.track)).name == "main") continue;
    for (const ThreadSlice& slice : recording.thread_slices) {
      if (slice.track != zone.track || slice.state != ThreadState::kSleeping) continue;
      // Neither the sleep of 20 ms before the nap nor the one after it is there.
      const bool is_outside =
          slice.end_ns <= zone.start_ns || slice.start_ns >= zone.start_ns + zone.duration_ns;
      EXPECT_FALSE(is_outside && slice.end_ns - slice.start_ns >= 20'000'000);
    }
  }
}

TEST_F(Switches, ExecFromASecondThreadStartsAfresh) {
  const Recording recording({program("scheduled"), "execs"});
  EXPECT_EQ(recording.processes.size(), 2U);
  expect_naps(recording, 12);
}

TEST_F(Switches, UninstrumentedDescendantsLeaveNothing) {
  const Recording recording({"sh", "-c",
                             "sleep 0.01; $0 naps & ls / | wc >/dev/null; $0 naps; wait",
                             program("scheduled")});
  EXPECT_EQ(recording.processes.size(), 2U);
  EXPECT_EQ(recording.tracks.size(), 2U);
  expect_naps(recording, 20);
}

TEST_F(Switches, ThreadsAreFoundInAPidNamespace) {
  if (run({"unshare", "-Urpf", "true"}).status != 0) GTEST_SKIP() << "no namespaces here";
  const Recording recording({"unshare", "-Urpf", program("scheduled"), "one_thread_at_a_time"});
  EXPECT_EQ(recording.tracks.at(0).tid, "1");
  expect_naps(recording, 6);
}

TEST_F(Switches, AThreadThatNeverWakesSleepsToTheLastEvent) {
  const Recording recording({program("scheduled"), "leaves_a_sleeper"});
  const auto forever = std::find_if(recording.zones.begin(), recording.zones.end(),
                                    [](const auto& zone) { return zone.name == "forever"; });
  ASSERT_NE(forever, recording.zones.end());
  Nanos last_nap_ns = 0;
  for (const MemorySink::Zone& zone : recording.zones) {
    if (zone.name == "nap") last_nap_ns = zone.start_ns + zone.duration_ns;
  }
  const std::vector<ThreadSlice> slices = slices_in(recording, *forever);
  ASSERT_THAT(slices, testing::Not(IsEmpty()));
  EXPECT_GE(slices.back().end_ns, last_nap_ns);
}

// It ends the program at the first commit that holds all ten naps.
struct LiveSink : MemorySink {
  void commit() override {
    if (zones.size() < 11 || zones.back().open || !covered_tracks.empty()) return;
    for (const ThreadSlice& slice : thread_slices) {
      if (slice.end_ns >= zones.back().start_ns + zones.back().duration_ns)
        covered_tracks.insert(slice.track);
    }
    kill(std::stoi(processes.at(0).pid), SIGKILL);
  }

  std::set<TrackId> covered_tracks;
};

TEST_F(Switches, ACommitHoldsTheSlicesOfItsZones) {
  LiveSink sink;
  record::Recorder({.command = {program("scheduled"), "waits_with_a_sleeper"}}).run(sink);
  EXPECT_EQ(sink.covered_tracks.size(), 2U);
}

}  // namespace
}  // namespace tickline::test
