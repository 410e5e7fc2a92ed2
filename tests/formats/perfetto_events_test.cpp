// What the events, tracks, clocks and sequences of a Perfetto trace become.

#include <gmock/gmock.h>

#include "importing.hpp"
#include "perfetto_files.hpp"

namespace tickline::test::proto {
namespace {

using namespace std::string_literals;
using std::to_string;
using Attributes = MemorySink::Attributes;

// Track 1 is thread 11 of process 10, and track 2 is its thread 12. They are described last.
MemorySink import_packets(const Lines& packets) {
  std::string trace;
  for (const std::string& one : packets) trace += one;
  return import_bytes(trace + thread(1, 10, 11) + thread(2, 10, 12));
}

// "pid/track"
std::string place_of(const MemorySink& sink, TrackId id) {
  const Track& found = sink.tracks[raw(id)];
  return sink.processes[raw(found.process)].pid + "/" +
         (found.tid.empty() ? found.name : found.tid);
}

Lines spans_of(const MemorySink& sink) {
  Lines lines;
  for (const Span& span : sink.spans) {
    lines.push_back(place_of(sink, span.track) + " " + sink.sites[raw(span.site)].name + " " +
                    to_string(span.start_ns) + "-" + (span.finished ? to_string(span.end_ns) : ""));
  }
  return lines;
}

Lines messages_of(const MemorySink& sink) {
  Lines lines;
  for (const auto& message : sink.messages) {
    lines.push_back(place_of(sink, message.track) + " " + message.text + " " +
                    to_string(message.time_ns) + (message.is_marker ? " marker" : ""));
  }
  return lines;
}

Lines samples_of(const MemorySink& sink) {
  Lines lines;
  for (const auto& sample : sink.samples) {
    lines.push_back(sink.plots[raw(sample.plot)].name + "@" + to_string(sample.time_ns) + "=" +
                    std::visit([](auto value) { return to_string(value); }, sample.value));
  }
  return lines;
}

// "tid:depth@time > tid:depth@time"
Lines links_of(const MemorySink& sink) {
  const auto describe = [&](const LinkEnd& end) {
    return sink.tracks[raw(end.track)].tid + ":" + to_string(end.depth) + "@" +
           to_string(end.time_ns);
  };
  Lines lines;
  for (const Link& link : sink.links)
    lines.push_back(describe(link.from) + " > " + describe(link.to));
  return lines;
}

// Clears the state. Events are then on this track, in steps of microseconds from this time.
std::string restart(int uuid, std::int64_t time_ns, int sequence = 1,
                    const std::string& more = "") {
  return packet(
      cleared() + number(8, 0) + bytes(59, on_clock(64) + bytes(11, on(uuid) + more)) +
          bytes(6, reading(6, time_ns) + reading(64, 500, number(3, 1) + number(4, 1000))),
      sequence);
}

TEST(PerfettoSlices, NestByTimeAndThenByTheOrderOfTheFile) {
  const MemorySink sink = import_packets({slice(1, "late", 50, 60), at(5, on(1) + ends()),
                                          at(10, on(1) + begins("outer")),
                                          slice(1, "empty", 10, 10), slice(1, "inner", 10, 20),
                                          at(20, on(1) + ends()), at(30, on(2) + begins("open"))});
  EXPECT_EQ(zones_of(sink), (Lines{"outer 10+10", ".empty 10+0", ".inner 10+10", "late 50+10",
                                   "open 30+30 unfinished"}));
  EXPECT_EQ(warnings_of(sink), (Counts{{"unmatched_end", 1}}));
  EXPECT_EQ(sink.skipped_events, 1);
}

TEST(PerfettoTracks, TakeTheBestAndLatestOfTheirNames) {
  const MemorySink sink = import_packets(
      {slice(1, "a", 1, 2), slice(3, "b", 3, 4), thread(1, 10, 11, bytes(5, "old")),
       thread(1, 10, 11, bytes(5, "main") + number(3, -2)), process(5, 10, bytes(6, "game")),
       process(5, 10, bytes(2, "/bin/game")),
       process(6, 20, bytes(6, "/bin/tool --fast") + bytes(2, "/bin/tool --fast") + bytes(2, "x")),
       track(3, bytes(2, "worker") + bytes(4, number(1, 20) + number(2, 21)))});
  ASSERT_EQ(sink.tracks.size(), 2);
  EXPECT_EQ(sink.tracks[0].name + " " + sink.processes[0].name, "main game");
  EXPECT_EQ(sink.tracks[0].sort_index, -2);
  EXPECT_EQ(sink.tracks[1].name + " " + sink.processes[1].name, "worker /bin/tool");
}

TEST(PerfettoTracks, OtherThanThreadsHoldSpans) {
  const MemorySink sink = import_packets(
      {at(1, on(3) + begins("")), slice(3, "read", 2, 5), slice(4, "write", 3, 7),
       at(6, on(3) + ends()), at(8, on(5) + begins("load") + bytes(22, "net")),
       slice(6, "lost", 9, 10), slice(7, "loop", 11, 12), at(13, on(3) + instant("seek")),
       at(14, on(1) + instant("hit")), at(15, instant("level")),
       track(3, number(5, 1) + bytes(2, "disk")), track(4, number(5, 3)), process(5, 20),
       track(7, number(5, 8)), track(8, number(5, 7))});
  EXPECT_EQ(spans_of(sink), (Lines{"10/disk (unnamed) 1-6", "10/disk read 2-5", "10/disk write 3-7",
                                   "20/net load 8-", "/track 6 lost 9-10", "/async loop 11-12"}));
  EXPECT_EQ(messages_of(sink),
            (Lines{"10/disk seek 13", "10/11 hit 14", "/async level 15 marker"}));
  EXPECT_EQ(warnings_of(sink), (Counts{{"unknown_track", 2}}));
}

TEST(PerfettoArguments, AreFlattenedAndMergedWithThoseOfTheEnd) {
  const auto named = [](const std::string& name, const std::string& value) {
    return bytes(4, bytes(10, name) + value);
  };
  const std::string nested =
      bytes(2, "x") + bytes(2, "y") + bytes(3, number(5, 1)) + bytes(3, bytes(4, bytes(8, "z")));
  const MemorySink sink = import_packets(
      {packet(
           cleared() + interned(3, 1, "key") + interned(29, 1, "value") + interned(20, 1, "hello") +
           interned(1, 1, "a") + interned(1, 2, "b") +
           bytes(12, bytes(4, number(1, 1) + bytes(2, "a.cc") + bytes(3, "post") + number(4, 7)))),
       at(1, on(1) + begins("zone") + bytes(3, varint(1) + varint(2)) + bytes(22, "c") +
                 bytes(4, number(17, 1) + number(1, 1)) + named("yes", number(2, 1)) +
                 named("big", number(3, -1)) + named("n", number(4, 1)) + named("r", real(5, 0.5)) +
                 named("p", number(7, 255)) + named("json", bytes(9, "[1]")) +
                 named("old", bytes(8, nested)) +
                 named("d", bytes(11, bytes(10, "list") + bytes(12, number(3, 4)) +
                                          bytes(12, bytes(6, "five")))) +
                 bytes(5, number(1, 1)) + bytes(21, number(2, 1) + number(3, 5)) + number(52, 77) +
                 bytes(1002, "")),
       at(2, on(1) + ends() + named("n", number(4, -3)))});
  ASSERT_EQ(sink.zones.size(), 1);
  EXPECT_EQ(sink.sites[raw(sink.zones[0].site)].category, "a,b,c");
  EXPECT_EQ(sink.zones[0].attributes, (Attributes{{"key", "value"s},
                                                  {"yes", true},
                                                  {"big", "18446744073709551615"s},
                                                  {"n", std::int64_t{-3}},
                                                  {"r", 0.5},
                                                  {"p", "0xff"s},
                                                  {"json", "[1]"s},
                                                  {"old.x", std::int64_t{1}},
                                                  {"old.y[0]", "z"s},
                                                  {"d.list[0]", std::int64_t{4}},
                                                  {"d.list[1]", "five"s},
                                                  {"posted_from.file", "a.cc"s},
                                                  {"posted_from.function", "post"s},
                                                  {"posted_from.line", std::int64_t{7}},
                                                  {"correlation_id", std::int64_t{77}},
                                                  {"priority", "warning"s},
                                                  {"message", "hello"s}}));
  EXPECT_EQ(warnings_of(sink), (Counts{{"typed_arguments", 1}}));
}

TEST(PerfettoLegacyEvents, MeanWhatTheirPhasesDoInJson) {
  const MemorySink sink = import_packets(
      {at(1000, on(1) + legacy('X', "x", number(3, 2) + number(8, 5) + number(13, 2))),
       at(1500, on(1) + legacy('s', "go", number(6, 5))),
       at(1600, on(2) + legacy('f', "go", number(6, 5))),
       at(2000, on(2) + legacy('B', "b", number(8, 5) + number(13, 1))),
       at(2500, on(2) + legacy('E', "")), at(10, on(1) + legacy('b', "fetch", number(11, 9))),
       at(20, on(2) + legacy('e', "fetch", number(11, 9))), at(30, on(1) + legacy('R', "mark")),
       at(31, on(1) + legacy('I', "all", number(14, 1))),
       at(32, on(1) + legacy('I', "there", number(18, 70) + number(19, 71))),
       at(40,
          on(1) + legacy('C', "heap", number(6, 3)) + bytes(4, bytes(10, "used") + number(4, 8))),
       at(41, on(1) + legacy('M', "thread_name") + bytes(4, bytes(10, "name") + bytes(6, "main"))),
       at(50, on(1) + legacy('P', "sample")), at(51, on(1) + legacy('X', "endless")),
       at(52, on(1) + legacy('b', "no id")), at(53, on(1) + number(9, 77))});
  EXPECT_EQ(zones_of(sink), (Lines{"x 1000+2000", "b 2000+500"}));
  EXPECT_EQ(links_of(sink), (Lines{"11:0@1500 > 12:0@2000", "11:0@1000 > 12:0@2000"}));
  EXPECT_EQ(spans_of(sink), (Lines{"10/async fetch 10-20"}));
  EXPECT_EQ(messages_of(sink), (Lines{"10/11 mark 30", "10/11 all 31 marker", "70/71 there 32"}));
  EXPECT_EQ(samples_of(sink), (Lines{"heap[3].used@40=8"}));
  EXPECT_EQ(sink.tracks[raw(sink.zones[0].track)].name, "main");
  EXPECT_EQ(warnings_of(sink), (Counts{{"unsupported_phase_P", 1},
                                       {"bad_duration", 1},
                                       {"missing_id", 1},
                                       {"unsupported_event_type", 1}}));
}

TEST(PerfettoLegacyEvents, TakeThreadAndTimeFromTheSequence) {
  const MemorySink sink =
      import_packets({packet(cleared() + bytes(44, number(1, 5) + number(2, 6) + number(6, 100))),
                      packet(bytes(11, number(1, 1) + legacy('B', "step"))),
                      packet(bytes(11, number(16, 7) + legacy('I', "absolute"))),
                      packet(bytes(11, number(1, 2) + legacy('E', "")))});
  EXPECT_EQ(zones_of(sink), (Lines{"step 101000+2000"}));
  EXPECT_EQ(messages_of(sink), (Lines{"5/6 absolute 7000"}));
  EXPECT_EQ(warnings_of(sink), Counts{});
}

TEST(PerfettoSequences, KeepTheirThreadWhenCleared) {
  const MemorySink sink = import_packets(
      {packet(cleared() + bytes(60, number(1, 1) + bytes(4, number(1, 10) + number(2, 11)))),
       at(5, instant("no track"), cleared())});
  EXPECT_EQ(messages_of(sink), Lines{"10/11 no track 5"});
}

TEST(PerfettoCounters, HaveUnitsAndNamesOfTheirOwn) {
  const auto value = [](int uuid, const std::string& field) {
    return on(uuid) + number(9, 4) + field;
  };
  const MemorySink sink = import_packets(
      {at(1, value(3, number(30, 2))), at(2, value(4, real(44, 0.25))),
       at(3, value(5, number(30, -1))), at(4, value(3, number(30, INT64_MIN))),
       at(5, value(1, number(30, 1))), at(6, value(3, "")),
       at(7, value(3, real(44, std::numeric_limits<double>::infinity()))),
       at(8, value(6, number(30, 1))),
       track(3, bytes(2, "heap") + bytes(8, number(3, 3) + number(4, 2))),
       track(4, bytes(10, "load") + bytes(8, "")), track(5, bytes(2, "load") + bytes(8, "")),
       track(6, number(5, 7) + bytes(2, "load") + bytes(8, "")), track(7, bytes(2, "gpu"))});
  EXPECT_EQ(samples_of(sink), (Lines{"heap@1=4", "load@2=0.250000", "load #2@3=-1",
                                     "heap@4=-18446744073709551616.000000", "gpu.load@8=1"}));
  EXPECT_EQ(sink.plots[0].unit, PlotUnit::kBytes);
  EXPECT_EQ(warnings_of(sink), (Counts{{"bad_counter_value", 3}}));
}

TEST(PerfettoCounters, RideOnEventsAndAddUpUntilTheStateIsCleared) {
  const MemorySink sink = import_packets(
      {restart(1, 0, 1, number(31, 3)), at(1, begins("a") + number(12, 5)),
       at(1, ends() + number(12, 2)),
       at(1, instant("own") + number(31, 4) + bytes(12, varint(9) + varint(9))),
       at(1, instant("real") + number(45, 4) + real(46, 1.5)), restart(1, 10'000, 1, number(31, 3)),
       at(1, instant("again") + number(12, 8)),
       track(3, number(5, 1) + bytes(8, number(1, 1) + number(4, 1000) + number(5, 1))),
       track(4, bytes(2, "n") + bytes(8, ""))});
  EXPECT_EQ(samples_of(sink), (Lines{"thread_time[11]@1000=5000", "thread_time[11]@2000=7000",
                                     "n@3000=9", "n@4000=1.500000", "thread_time[11]@11000=8000"}));
  EXPECT_EQ(sink.plots[0].unit, PlotUnit::kNanoseconds);
  EXPECT_EQ(warnings_of(sink), (Counts{{"bad_counter_value", 1}}));
}

TEST(PerfettoFlows, LinkTheirOwnSlicesWhateverElseHasTheSameTime) {
  const MemorySink sink = import_packets(
      {at(10, on(1) + begins("sender") + fixed(47, 1)), slice(1, "child", 10, 20),
       at(20, on(1) + instant("post") + fixed(47, 2)), at(20, on(1) + ends() + number(36, 3)),
       at(20, on(1) + begins("next")), slice(1, "next child", 20, 25), at(25, on(1) + ends()),
       at(30, on(2) + begins("outer")), slice(2, "step", 31, 31, fixed(47, 1)),
       at(32, on(2) + ends()), slice(2, "last", 40, 41, bytes(48, little_endian(1))),
       slice(2, "two", 42, 43, fixed(48, 2)), slice(2, "three", 44, 45, number(42, 3)),
       slice(2, "reused", 50, 51, fixed(47, 1)), at(60, on(2) + instant("alone") + fixed(47, 4))});
  EXPECT_EQ(links_of(sink), (Lines{"11:0@10 > 12:1@31", "12:1@31 > 12:0@40", "11:0@20 > 12:0@42",
                                   "11:0@20 > 12:0@44"}));
  EXPECT_EQ(warnings_of(sink), (Counts{{"unmatched_flow", 1}, {"flow_outside_zone", 1}}));
  EXPECT_EQ(sink.skipped_events, 0);
}

TEST(PerfettoSequences, InternApartAndForgetWhenCleared) {
  const auto mark = [](int id) { return on(1) + number(9, 3) + number(10, id); };
  const MemorySink sink = import_packets(
      {at(1, mark(1), cleared() + interned(2, 1, "one") + interned(2, 0, "zero")),
       at(2, mark(1), number(41, 1) + interned(2, 1, "other"), 2), at(3, mark(1), needs_state()),
       at(4, mark(0)), at(5, mark(1), cleared()), at(6, mark(1), needs_state(), 2)});
  EXPECT_EQ(messages_of(sink), (Lines{"10/11 one 1", "10/11 other 2", "10/11 one 3",
                                      "10/11 (unnamed) 4", "10/11 (unnamed) 5", "10/11 other 6"}));
  EXPECT_EQ(warnings_of(sink), (Counts{{"unknown_interned_id", 1}}));
}

TEST(PerfettoSequences, StepTheirOwnClocksWithEveryPacket) {
  const MemorySink sink =
      import_packets({restart(1, 1'000'007), restart(2, 2'000'000, 2), at(1, begins("a")),
                      at(5, begins("b"), "", 2), packet(number(8, 10) + bytes(7, "")),
                      at(42, instant("absolute"), on_clock(6)), at(2, ends()), at(1, ends(), "", 2),
                      at(1, on(1) + instant("cleared"), cleared() + on_clock(64)),
                      at(1, on(1) + instant("not its clock"), on_clock(64), 3)});
  EXPECT_EQ(zones_of(sink), (Lines{"a 1001007+12000", "b 2005000+1000"}));
  EXPECT_EQ(messages_of(sink), (Lines{"10/11 absolute 42"}));
  EXPECT_EQ(warnings_of(sink), (Counts{{"bad_timestamp", 2}, {"passed_over_packets", 1}}));
}

TEST(PerfettoClocks, GoToThePrimaryOneByTheLatestSnapshotOfEachHop) {
  const auto mark = [](std::int64_t time, int clock) {
    return at(time, on(1) + instant(to_string(clock)), on_clock(clock));
  };
  const MemorySink sink = import_packets(
      {mark(50, 6), mark(150, 6), mark(250, 6), mark(3000, 3), mark(9, 200), mark(9000, 5),
       mark(INT64_MAX, 3), packet(bytes(6, reading(65, 1, number(4, 10)) + reading(6, 7000))),
       mark(3, 65), packet(bytes(6, reading(6, 100) + reading(3, 1100) + number(2, 3))),
       packet(bytes(6, reading(6, 200) + reading(3, 1210))),
       packet(bytes(6, reading(200, 7, number(4, 1000)) + reading(6, 3000)))});
  EXPECT_EQ(messages_of(sink),
            (Lines{"10/11 6 1050", "10/11 6 1150", "10/11 6 1260", "10/11 3 3000", "10/11 200 6010",
                   "10/11 65 8030", "10/11 5 9000"}));
  EXPECT_EQ(warnings_of(sink), (Counts{{"unrelated_clock", 1}, {"bad_timestamp", 1}}));
}

TEST(PerfettoLoss, SkipsWhatNeedsTheStateAndPairsNothingAcrossIt) {
  const MemorySink sink = import_packets(
      {at(1, begins(1), dropped() + needs_state()),  // A ring buffer has lost the start.
       restart(1, 0), at(1, begins(1), needs_state() + interned(2, 1, "cut")),
       at(1, instant("seen")), at(1, instant("flagged"), dropped() + needs_state()),
       at(1, on(1) + instant("stepped")), at(5, instant("default track"), on_clock(6)),
       at(5, on(1) + begins(1), on_clock(6)), at(7000, on(1) + instant("plain"), on_clock(6)),
       restart(2, 0, 2), at(8, instant("other"), needs_state(), 2), restart(1, 10'000),
       at(1, ends()), at(1, begins("after")), at(1, ends())});
  EXPECT_EQ(zones_of(sink), (Lines{"cut 1000+1000 unfinished", "after 12000+1000"}));
  EXPECT_EQ(messages_of(sink), (Lines{"10/11 seen 2000", "10/11 plain 7000", "10/12 other 8000"}));
  ASSERT_EQ(sink.gaps.size(), 1);
  EXPECT_EQ(to_string(sink.gaps[0].start_ns) + "-" + to_string(sink.gaps[0].end_ns), "2000-7000");
  EXPECT_EQ(warnings_of(sink),
            (Counts{{"packet_loss", 1}, {"lost_state", 5}, {"unmatched_end", 1}}));
}

TEST(PerfettoMachines, OtherThanTheFirstAreCounted) {
  const MemorySink sink = import_packets(
      {packet(number(98, 7) + bytes(6, reading(6, 0) + reading(3, 500) + number(2, 3)), 2),
       slice(1, "here", 1, 2), at(1, on(1) + begins("there"), number(98, 7), 2)});
  EXPECT_EQ(zones_of(sink), (Lines{"here 1+1"}));
  EXPECT_EQ(warnings_of(sink), (Counts{{"other_machine", 1}}));
}

}  // namespace
}  // namespace tickline::test::proto
