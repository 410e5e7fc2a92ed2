// What each event becomes.

#include <gmock/gmock.h>

#include "trace_writer.hpp"

namespace tickline::test {
namespace {

using enum formats::go::Type;
using testing::ElementsAre;
using testing::IsEmpty;
using Attributes = MemorySink::Attributes;

TEST(GoEvents, ATraceGivenByteForByte) {
  using namespace std::string_literals;
  const MemorySink sink = import_bytes(
      "go 1.26 trace\0\0\0"
      "\x01\x01\x00\x64\x0b\x32\x08\xa8\xd6\xb9\x07\x33\x01\x00\x00\x00"
      "\x01\x01\x00\x64\x06\x04\x05\x01\x02GC"
      "\x01\x01\x07\x64\x13\x0d\x01\x00\x01\x19\x01\x01\x07\x02\x09\x01\x01\x00\x1a\x0a\x01\x00\x1b"
      "\x14"
      "\x34"s);
  EXPECT_THAT(states_of(sink, "1"), ElementsAre("running 6464-8512 on 0"));
  EXPECT_THAT(samples_of(sink, "GOMAXPROCS"), ElementsAre("1 at 6592", "1 at 8512"));
  EXPECT_THAT(pauses_of(sink), ElementsAre("stw 7232-8512 of all"));
  EXPECT_EQ(sink.plots.at(0).kind, PlotKind::kProcessors);
  EXPECT_TRUE(sink.complete);
}

TEST(GoEvents, EveryVersionGivesRunsAndStates) {
  for (const int version : {22, 23, 25, 26}) {
    SCOPED_TRACE(version);
    GoTrace trace(version, 7);
    trace.start(0, 2)
        .at(10, kGoCreate, {2, Lines{"main.work"}, 0})
        .at(20, kGoBlock, {"chan receive", Lines{"runtime.chanrecv", "main.main"}});
    trace.on(2).at(4, kProcStatus, {1, p_status::kIdle}).at(12, kProcStart, {1, 1});
    trace.at(15, kGoStart, {2, 1}).end_generation();
    trace.at(30, kProcStatus, {1, p_status::kRunning})
        .at(31, kGoStatus, {2, 2, g_status::kRunning});
    trace.at(32, kGoStatus, {1, formats::go::kNobody, g_status::kWaiting});
    trace.at(40, kGoUnblock, {1, 1, 0}).at(50, kGoDestroy).at(60, kGoStart, {1, 2});
    const MemorySink sink = import_trace(trace.at(70, kGoStop, {"preempted", 0}));

    EXPECT_THAT(zones_of(sink, "P0"), ElementsAre("G1 main.main: chan receive 1-20"));
    EXPECT_THAT(zones_of(sink, "P1"),
                ElementsAre("G2 main.work: ended 15-50", "G1 main.main: preempted 60-70"));
    EXPECT_EQ(sink.zones.at(0).name, "main.main");
    EXPECT_THAT(states_of(sink, "1"), ElementsAre("running 0-20 on 0", "sleeping 20-40 on 0",
                                                  "preempted 40-60 on 0", "running 60-70 on 1"));
    EXPECT_THAT(states_of(sink, "2"), ElementsAre("preempted 10-15 on 1", "running 15-50 on 1"));
    EXPECT_EQ(sink.tracks.at(0).name, "main.main");
    EXPECT_THAT(sink.warnings, IsEmpty());
  }
}

TEST(GoEvents, TicksOfAnyFrequencyBecomeNanoseconds) {
  GoTrace trace(26, 1, 3'000'000'000);
  const MemorySink sink =
      import_trace(trace.start(0).at(6'000'000'000'000'000'003, kHeapAlloc, {5}));
  EXPECT_THAT(samples_of(sink, "Heap in use"), ElementsAre("5 at 2000000000000000001"));
  // Four events in two nanoseconds are moved apart.
  EXPECT_THAT(samples_of(sink, "Heap goal"), ElementsAre("4096 at 3"));
}

TEST(GoEvents, ASystemCallKeepsItsProcessorUntilThatIsTaken) {
  GoTrace trace;
  trace.start(0).at(10, kGoSyscallBegin, {1, Lines{"main.main"}}).at(20, kGoSyscallEnd);
  // The thread's clock is behind: its call cannot end before the processor is taken.
  trace.at(30, kGoSyscallBegin, {2, 0}).at(35, kGoSyscallEndBlocked);
  trace.on(2).at(40, kProcSteal, {0, 3, 1}).at(50, kProcStart, {0, 4}).at(60, kGoStart, {1, 1});
  const MemorySink sink = import_trace(trace.at(70, kGoDestroy));
  EXPECT_THAT(zones_of(sink, "P0"),
              ElementsAre("G1 main.main: system call 1-40", "G1 main.main: ended 60-70"));
  EXPECT_THAT(states_of(sink, "1"),
              ElementsAre("running 0-10 on 0", "syscall 10-20 on 0", "running 20-30 on 0",
                          "syscall 30-41 on 0", "preempted 41-60 on 0", "running 60-70 on 0"));
}

TEST(GoEvents, ACallFromCComesAndGoesInASystemCall) {
  GoTrace trace;
  trace.start(0, 2).on(9).at(10, kGoCreateSyscall, {5}).at(11, kProcStatus, {1, p_status::kIdle});
  trace.at(12, kProcStart, {1, 1}).at(20, kGoSyscallEndBlocked).at(30, kGoStart, {5, 1});
  trace.at(40, kGoSyscallBegin, {2, Lines{"main.callback"}}).at(50, kGoDestroySyscall);
  const MemorySink sink = import_trace(trace.on(1).at(60, kProcSteal, {1, 3, 9}));
  EXPECT_THAT(zones_of(sink, "P1"), ElementsAre("G5 main.callback: ended 30-50"));
  EXPECT_EQ(states_of(sink, "5").size(), 4U);
  EXPECT_TRUE(sink.complete);
}

TEST(GoEvents, CoroutinesSwitchDirectly) {
  GoTrace trace(23);
  trace.start(0).at(5, kGoStatusStack, {3, 0, g_status::kWaiting, Lines{"select", "main.idle"}});
  trace.at(10, kGoCreateBlocked, {2, Lines{"iter.Pull"}, 0}).at(20, kGoSwitch, {2, 1});
  const MemorySink sink = import_trace(trace.at(30, kGoSwitchDestroy, {1, 1}).at(40, kGoDestroy));
  EXPECT_THAT(zones_of(sink, "P0"),
              ElementsAre("G1 (unknown function) 1-20", "G2 iter.Pull: ended 20-30",
                          "G1 (unknown function): ended 30-40"));
  EXPECT_THAT(states_of(sink, "2"), ElementsAre("sleeping 10-20 on 0", "running 20-30 on 0"));
  EXPECT_THAT(states_of(sink, "3"), ElementsAre("sleeping 0-40 on 0"));
  EXPECT_EQ(sink.tracks.at(2).name, "main.idle");
}

TEST(GoEvents, OnlyTheCollectorsStopsArePauses) {
  GoTrace trace;
  trace.start(0).at(10, kGcBegin, {4, 0}).at(20, kStwBegin, {"GC sweep termination", 0});
  trace.at(30, kStwEnd).at(40, kStwBegin, {"read mem stats", 0}).at(50, kStwEnd);
  trace.at(60, kStwBegin, {"GC mark termination", 0}).at(70, kGcEnd, {5});
  const MemorySink sink = import_trace(trace.at(80, kProcsChange, {3, 0}));
  EXPECT_THAT(pauses_of(sink), ElementsAre("stw 20-30 of all", "stw 60-80 of all"));
  EXPECT_THAT(zones_of(sink, "GC"), ElementsAre("GC concurrent mark phase 10-70"));
  EXPECT_THAT(zones_of(sink, "Stop the world"),
              ElementsAre("stop-the-world (GC sweep termination) 20-30",
                          "stop-the-world (read mem stats) 40-50",
                          "stop-the-world (GC mark termination) 60-80?"));
  EXPECT_THAT(samples_of(sink, "GOMAXPROCS"), ElementsAre("1 at 2", "3 at 80", "3 at 80"));
}

TEST(GoEvents, AWorkersLabelHoldsForOneRun) {
  GoTrace trace;
  trace.start(0);
  int run = 0;
  for (const char* label : {"GC (dedicated)", "GC (fractional)", "GC (idle)"}) {
    ++run;
    trace.at(100 * run, kGoLabel, {label}).at(100 * run + 10, kGoStop, {0, 0});
    trace.at(100 * run + 20, kGoStart, {1, run});
  }
  const MemorySink sink = import_trace(trace.at(400, kGoDestroy));
  EXPECT_THAT(pauses_of(sink),
              ElementsAre("background 100-110 on P0 dedicated", "background 200-210 on P0"));
  EXPECT_THAT(zones_of(sink, "P0"), testing::Contains(".GC (idle) 300-310"));
}

TEST(GoEvents, AnAssistTakesAProcessorOnlyWhileItHasOne) {
  GoTrace trace;
  trace.start(0, 2).at(10, kAssistBegin, {0}).at(12, kSweepBegin, {0}).at(14, kSweepEnd, {0, 0});
  trace.at(20, kGoStop, {0, Lines{"f"}}).at(22, kSweepBegin, {0}).at(24, kSweepEnd, {0, 0});
  trace.on(2).at(25, kProcStatus, {1, p_status::kRunning}).at(30, kGoStart, {1, 1});
  const MemorySink sink = import_trace(trace.at(40, kAssistEnd).at(50, kGoDestroy));
  EXPECT_THAT(pauses_of(sink), ElementsAre("assist 10-20 on P0", "sweep 12-14 on P0",
                                           "sweep 22-24 on P0", "assist 30-40 on P1"));
  EXPECT_THAT(zones_of(sink, "P0"), ElementsAre("G1 f 1-20", ".GC (assist) 10-20",
                                                "..GC (sweep) 12-14", "GC (sweep) 22-24"));
  EXPECT_THAT(zones_of(sink, "1"), ElementsAre("GC mark assist 10-40"));
}

TEST(GoEvents, RangesThatPredateTheTraceReachBackToItsStart) {
  GoTrace trace;
  trace.start(100, 2).at(110, kGcActive, {8}).at(111, kAssistActive, {1});
  trace.at(112, kGoStatus, {2, 0, g_status::kRunnable}).at(113, kAssistActive, {2});
  trace.on(2).at(114, kProcStatus, {1, p_status::kRunning}).at(115, kSweepActive, {1});
  trace.at(120, kSweepEnd, {0, 0}).at(130, kGoStart, {2, 1}).end_generation();
  // Now they only confirm.
  trace.start(200, 2).at(210, kGcActive, {9}).at(211, kAssistActive, {1}).at(220, kAssistEnd);
  const MemorySink sink = import_trace(trace.at(230, kGcEnd, {10}));
  EXPECT_THAT(pauses_of(sink),
              ElementsAre("sweep 100-120 on P1", "assist 100-220 on P0", "assist 130-230 on P1"));
  EXPECT_THAT(zones_of(sink, "GC"), ElementsAre("GC concurrent mark phase 100-230?"));
}

TEST(GoEvents, RegionsTasksAndLogsOutliveTheirGeneration) {
  GoTrace trace;
  trace.start(0).at(5, kRegionEnd, {0, "older", 0}).at(6, kTaskEnd, {99, 0});
  trace.at(10, kTaskBegin, {1, 0, "order", 0}).at(11, kTaskBegin, {2, 1, "payment", 0});
  trace.at(20, kRegionBegin, {1, "(a)outer", Lines{"main.serve", "main.main"}}).end_generation();
  trace.start(30).at(40, kRegionBegin, {0, "inner", 0}).at(45, kLog, {2, "card", "naïve", 0});
  trace.at(50, kRegionEnd, {0, "inner", 0}).at(60, kRegionEnd, {1, "(a)outer", 0});
  trace.at(65, kLog, {0, "", "of no task", 0})
      .at(70, kTaskEnd, {1, 0})
      .at(80, kTaskBegin, {1, 0, "again", 0});
  const MemorySink sink =
      import_trace(trace.at(90, kRegionBegin, {0, "last", 0}).at(95, kGoDestroy));

  EXPECT_THAT(zones_of(sink, "1"), ElementsAre("(a)outer 20-60", ".inner 40-50", "last 90-95?"));
  EXPECT_EQ(sink.zones.at(0).attributes, (Attributes{{"task", 1}}));
  EXPECT_EQ(sink.sites[raw(sink.zones.at(0).site)].function, "main.serve");
  Lines spans;
  for (const auto& span : sink.spans) {
    spans.push_back(sink.sites[raw(span.site)].name + " " + std::to_string(span.start_ns) + "-" +
                    std::to_string(span.end_ns) + (span.finished ? "" : "?") + " in " +
                    std::to_string(span.lane));
  }
  ASSERT_THAT(spans, ElementsAre("order 10-70 in 0", "again 80-95? in 0", "payment 11-95? in 1"));
  EXPECT_EQ(sink.spans[2].attributes, (Attributes{{"task", 2}, {"parent_task", 1}}));
  ASSERT_EQ(sink.messages.size(), 2U);
  EXPECT_EQ(sink.messages[0].path + " " + sink.messages[0].text, "card naïve");
  EXPECT_EQ(sink.messages[0].attributes, (Attributes{{"task", 2}, {"goroutine", 1}}));
  EXPECT_EQ(sink.messages[0].track, sink.spans[0].track);
  EXPECT_EQ(sink.messages[1].track, sink.zones[0].track);
  EXPECT_EQ(sink.warnings.at("unmatched_end").count, 2);
  EXPECT_EQ(sink.skipped_events, 2);
}

TEST(GoEvents, ALongLifeIsDeliveredInPartsThatJoinUp) {
  constexpr int kTurns = 10'000;
  GoTrace trace;
  trace.start(0).at(5, kRegionBegin, {0, "all", 0});
  Lines zones{"all 5-" + std::to_string(10 * kTurns + 10)};
  for (int turn = 1; turn <= kTurns; ++turn) {
    trace.at(10 * turn, kRegionBegin, {turn / 1000, "one", 0}).at(10 * turn + 1, kGoStop, {0, 0});
    trace.at(10 * turn + 2, kGoStart, {1, turn});
    trace.at(10 * turn + 3, kRegionEnd, {turn / 1000, "one", 0});
    zones.push_back(".one " + std::to_string(10 * turn) + "-" + std::to_string(10 * turn + 3));
  }
  const MemorySink sink = import_trace(trace.at(10 * kTurns + 10, kRegionEnd, {0, "all", 0}));
  EXPECT_EQ(zones_of(sink, "1"), zones);
  ASSERT_EQ(sink.thread_slices.size(), 2U * kTurns + 1);
  for (std::size_t i = 1; i < sink.thread_slices.size(); ++i) {
    ASSERT_EQ(sink.thread_slices[i].start_ns, sink.thread_slices[i - 1].end_ns);
  }
}

TEST(GoEvents, NamesPastTheLimitStayAsLabels) {
  const auto name_of = [](int number) { return std::to_string(number) + std::string(1000, 'x'); };
  constexpr int kNames = 32'000;
  GoTrace trace;
  trace.start(0);
  for (int number = 1; number <= kNames; ++number) {
    trace.at(10 * number, kRegionBegin, {0, name_of(number), 0});
    trace.at(10 * number + 1, kRegionEnd, {0, name_of(number), 0});
  }
  const MemorySink sink = import_trace(trace.at(10 * kNames + 2, kTaskBegin, {1, 0, "late", 0}));
  const Lines zones = zones_of(sink, "1");
  ASSERT_EQ(zones.size(), std::size_t{kNames});
  EXPECT_EQ(zones.back(), name_of(kNames) + " 320000-320001");
  EXPECT_LT(sink.sites.size(), std::size_t{kNames});
  EXPECT_EQ(sink.sites[raw(sink.spans.at(0).site)].name, "(other names)");
  EXPECT_EQ(sink.spans[0].attributes, (Attributes{{"task", 1}, {"name", "late"}}));
  EXPECT_TRUE(sink.warnings.contains("too_many_names"));
}

TEST(GoEvents, CpuSamplesGoToTheirGoroutineOrElseTheirProcessor) {
  GoTrace trace;
  trace.start(0).sample(30, formats::go::kNobody, 0, {"runtime.sysmon"});
  trace.sample(10, 0, 1, {"main.leaf", "main.main"}).sample(20, 0, 0, {"runtime.schedule"});
  const MemorySink sink = import_trace(trace.at(15, kGoStop, {0, Lines{"main.main"}}));
  Lines samples;
  for (const StackSample& sample : sink.stack_samples) {
    samples.push_back(sink.tracks[raw(sample.track)].name + " " + std::to_string(sample.time_ns));
    for (const SymbolId symbol : sink.call_stacks[raw(sample.stack)]) {
      samples.back() += " " + sink.symbols[raw(symbol)].function;
    }
  }
  EXPECT_THAT(samples, ElementsAre("main.main 10 main.main main.leaf", "P0 20 runtime.schedule",
                                   "No processor 30 runtime.sysmon"));
}

TEST(GoEvents, ExperimentsAreSkippedButTakeTheirTime) {
  GoTrace trace(23);
  trace.batch("\xff\xff", true).batch("").start(0);
  std::uint8_t type = raw(kFirstExperimental);
  for (const std::size_t count : {3, 3, 1, 2, 2, 1, 2, 2, 1}) {
    trace.at(type, static_cast<GoType>(type), std::vector<GoArgument>(count, 300));
    ++type;
  }
  const MemorySink sink = import_trace(trace.at(200, kHeapAlloc, {7}));
  EXPECT_THAT(samples_of(sink, "Heap in use"), ElementsAre("7 at 200"));
  EXPECT_EQ(sink.warnings.at("go_experiment").count, 9);
}

}  // namespace
}  // namespace tickline::test
