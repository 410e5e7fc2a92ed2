// What each phase of a Chrome trace becomes.

#include <gmock/gmock.h>

#include <algorithm>

#include "formats/chrome/limits.hpp"
#include "importing.hpp"

namespace tickline::test {
namespace {

using namespace std::string_literals;
using namespace formats::chrome;
using testing::ElementsAre;
using Attributes = MemorySink::Attributes;

std::string microseconds(Nanos time_ns) {
  return std::to_string(time_ns / 1000);
}

// "track/lane name start-end", in microseconds.
Lines spans_of(const MemorySink& sink) {
  Lines lines;
  for (const Span& span : sink.spans) {
    lines.push_back(sink.tracks[raw(span.track)].name + "/" + std::to_string(span.lane) + " " +
                    sink.sites[raw(span.site)].name + " " + microseconds(span.start_ns) + "-" +
                    microseconds(span.end_ns) + (span.finished ? "" : " unfinished"));
  }
  return lines;
}

// "zone@time > zone@time", in microseconds.
Lines links_of(const MemorySink& sink) {
  const auto describe = [&](const LinkEnd& end) {
    std::string name = "nothing";
    for (const MemorySink::Zone& zone : sink.zones) {
      if (zone.track == end.track && zone.depth == end.depth && zone.start_ns <= end.time_ns &&
          end.time_ns <= zone.start_ns + zone.duration_ns) {
        name = zone.name;
      }
    }
    return name + "@" + microseconds(end.time_ns);
  };
  Lines lines;
  for (const Link& link : sink.links)
    lines.push_back(describe(link.from) + " > " + describe(link.to));
  return lines;
}

TEST(ChromeThreads, AreOpaquePairsOfPidAndTid) {
  Lines events;
  for (const char* ids : {"", R"(,"pid":0,"tid":0)", R"(,"pid":"GPU","tid":"stream 7")",
                          R"(,"pid":1,"tid":18446744073709551615)",
                          R"(,"pid":1,"tid":18446744073709551614)", R"(,"pid":1,"tid":23)",
                          R"(,"pid":12,"tid":3)", R"(,"pid":"12","tid":"3")", R"(,"pid":12)"}) {
    events.push_back(x_event("a", 1, 1, ids));
  }
  const MemorySink sink = import_events(events);
  Lines threads;
  for (const Track& track : sink.tracks) {
    threads.push_back(sink.processes[raw(track.process)].pid + "/" + track.tid);
  }
  EXPECT_THAT(threads, ElementsAre("/", "0/0", "GPU/stream 7", "1/18446744073709551615",
                                   "1/18446744073709551614", "1/23", "12/3", "12/"));
  EXPECT_EQ(sink.processes.size(), 5);
}

TEST(ChromeThreads, MetadataCountsAnywhereAndTheLastStands) {
  const MemorySink sink = import_events({
      R"({"ph":"M","name":"thread_name","pid":1,"tid":2,"ts":99,"args":{"name":"old"}})",
      R"({"ph":"M","name":"process_sort_index","pid":1,"args":{"sort_index":-3}})",
      x_event("a", 1, 1, R"(,"pid":1,"tid":2)"),
      R"({"ph":"M","name":"thread_name","pid":1,"tid":2,"ts":0,"args":{"name":"render"}})",
      R"({"ph":"M","name":"thread_sort_index","pid":1,"tid":2,"args":{"sort_index":"7"}})",
      R"({"ph":"M","name":"process_name","pid":1,"tid":9,"args":{"name":"game"}})",
      R"({"ph":"M","name":"thread_name","pid":5,"tid":5,"args":{"name":"has no events"}})",
      R"({"ph":"M","name":"version","pid":1,"args":{"name":"20"}})",
  });
  ASSERT_EQ(sink.tracks.size(), 1);
  ASSERT_EQ(sink.processes.size(), 1);
  EXPECT_EQ(sink.tracks[0].name, "render");
  EXPECT_EQ(sink.tracks[0].sort_index, 7);
  EXPECT_EQ(sink.processes[0].name, "game");
  EXPECT_EQ(sink.processes[0].sort_index, -3);
  EXPECT_EQ(warnings_of(sink), Counts{});
}

TEST(ChromeThreads, PastTheLimitAreSkippedAndCounted) {
  constexpr int kThreads = 120'000;
  Lines events;
  for (int i = 0; i < kThreads; ++i)
    events.push_back(event('i', "", i, ",\"tid\":" + std::to_string(i)));
  const MemorySink sink = import_events(events);
  EXPECT_GT(sink.tracks.size(), 100'000);
  EXPECT_EQ(warnings_of(sink), (Counts{{"too_many_tracks", kThreads - sink.messages.size()}}));
}

TEST(ChromeZones, SortByTimeThenLengthThenFileOrder) {
  const MemorySink sink =
      import_events({x_event("next", 9, 1), x_event("short", 0, 2), x_event("first", 0, 5),
                     x_event("second", 0, 5), x_event("long", 0, 9), x_event("empty", 9, 0)});
  EXPECT_THAT(zones_of(sink), ElementsAre("long 0+9000", ".first 0+5000", "..second 0+5000",
                                          "...short 0+2000", "next 9000+1000", ".empty 9000+0"));
}

TEST(ChromeZones, BAndEKeepFileOrderInATie) {
  const MemorySink sink = import_events({
      event('B', "before", 1), event('E', "", 1),  //
      event('B', "outer", 1),                      //
      event('B', "first", 1), event('E', "", 1),   //
      event('B', "last", 2), event('E', "", 2),    //
      event('E', "", 2),                           //
      event('B', "after", 2), event('E', "", 2),   //
  });
  EXPECT_THAT(zones_of(sink), ElementsAre("before 1000+0", "outer 1000+1000", ".first 1000+0",
                                          ".last 2000+0", "after 2000+0"));
}

TEST(ChromeZones, EClosesTheInnermostBWhateverItsNameAndArgsMerge) {
  const MemorySink sink = import_events({
      R"({"ph":"E","ts":9})",
      event('B', "outer", 1),
      event('B', "inner", 2, R"(,"args":{"kept":1,"changed":1})"),
      event('E', "outer", 3, R"(,"args":{"changed":2,"added":3})"),
  });
  EXPECT_THAT(zones_of(sink), ElementsAre("outer 1000+8000", ".inner 2000+1000"));
  EXPECT_EQ(sink.zones.at(1).attributes, (Attributes{{"kept", 1}, {"changed", 2}, {"added", 3}}));
  EXPECT_EQ(warnings_of(sink), Counts{});
}

TEST(ChromeZones, EWithoutBIsCountedAndBWithoutEIsUnfinished) {
  const MemorySink sink =
      import_events({event('E', "lost", 1), event('B', "open", 2), x_event("child", 3, 1),
                     event('E', "", 5, R"(,"tid":2)"), x_event("elsewhere", 6, 4, R"(,"tid":2)")});
  EXPECT_THAT(zones_of(sink),
              ElementsAre("open 2000+8000 unfinished", ".child 3000+1000", "elsewhere 6000+4000"));
  EXPECT_EQ(warnings_of(sink), (Counts{{"unmatched_end", 2}}));
  EXPECT_EQ(sink.skipped_events, 2);
  EXPECT_TRUE(sink.complete);
}

TEST(ChromeZones, BWithoutEInsideAnXIsCutWithIt) {
  const MemorySink sink =
      import_events({x_event("task", 0, 5), event('B', "open", 2), x_event("later", 7, 1)});
  EXPECT_THAT(zones_of(sink),
              ElementsAre("task 0+5000", ".open 2000+3000 unfinished", "later 7000+1000"));
}

TEST(ChromeZones, XAndBThatBeginTogetherNestByLength) {
  const MemorySink sink =
      import_events({x_event("short", 0, 1), event('B', "middle", 0), event('E', "", 2),
                     x_event("long", 0, 3), event('B', "empty", 0), event('E', "", 0)});
  EXPECT_THAT(zones_of(sink),
              ElementsAre("long 0+3000", ".middle 0+2000", "..short 0+1000", "...empty 0+0"));
}

TEST(ChromeZones, OverlapsGoToAnOverflowTrackWithTheirChildren) {
  const MemorySink sink =
      import_events({x_event("a", 0, 10), x_event("b", 5, 10), x_event("in b", 11, 1),
                     event('B', "c", 20), x_event("d", 25, 10), event('E', "", 30)});
  EXPECT_THAT(zones_of(sink), ElementsAre("a 0+10000", "c 20000+10000", "b 5000+10000 overflow",
                                          ".in b 11000+1000 overflow", "d 25000+10000 overflow"));
  ASSERT_EQ(sink.tracks.size(), 2);
  EXPECT_EQ(sink.tracks[1].parent, TrackId{0});
  EXPECT_EQ(warnings_of(sink), (Counts{{"overlapping_zones", 2}}));
  EXPECT_EQ(sink.skipped_events, 0);
}

TEST(ChromeZones, OverlapsPastTheLimitOfTracksBecomeSpans) {
  Lines events;
  for (std::int64_t i = 0; i < std::int64_t{kMaxOverflowTracksPerThread} + 3; ++i) {
    events.push_back(x_event("step", i, 5000));
  }
  const MemorySink sink = import_events(events);
  EXPECT_EQ(sink.zones.size(), kMaxOverflowTracksPerThread + 1);
  EXPECT_THAT(spans_of(sink), ElementsAre("overlapping zones/0 step 1025-6025",
                                          "overlapping zones/1 step 1026-6026"));
  EXPECT_EQ(warnings_of(sink).at("too_many_overlaps"), 2);
}

TEST(ChromeZones, NamesPastTheLimitShareASiteAndStayReadable) {
  const std::string stem(kMaxTextBytes / 2, 'x');
  Lines events;
  for (int i = 0; i < 120; ++i) events.push_back(x_event(stem + std::to_string(i), i, 1));
  events.push_back(event('b', stem + "span", 200, R"(,"id":1)"));
  const MemorySink sink = import_events(events);
  ASSERT_EQ(sink.zones.size(), 120);
  EXPECT_TRUE(sink.zones.front().name == stem + "0");
  EXPECT_EQ(sink.zones.back().name, "(other names)");
  EXPECT_TRUE(sink.zones.back().label == stem + "119");
  EXPECT_TRUE(sink.spans.at(0).attributes == (Attributes{{"name", stem + "span"}}));
  const auto others = std::ranges::count(sink.zones, "(other names)", &MemorySink::Zone::name);
  EXPECT_EQ(warnings_of(sink), (Counts{{"too_many_names", others + 1}}));
}

TEST(ChromeZones, KeepCategoryAndFlattenedArgs) {
  const MemorySink sink = import_events({x_event(
      "(not/a)path", 1, 1,
      R"(,"cat":"a,b","args":{"i":-7,"r":0.5,"t":true,"s":"x\ty","a":{"b":[1,{"c":[]}],"d":{}},)"
      R"("none":null,"big":18446744073709551615,"nan":NaN})")});
  const Site& site = sink.sites[raw(sink.zones.at(0).site)];
  EXPECT_EQ(site.name, "(not/a)path");
  EXPECT_EQ(site.path, "");
  EXPECT_EQ(site.category, "a,b");
  EXPECT_EQ(sink.zones[0].attributes, (Attributes{{"i", -7},
                                                  {"r", 0.5},
                                                  {"t", true},
                                                  {"s", "x\ty"s},
                                                  {"a.b[0]", 1},
                                                  {"a.b[1].c", "[]"s},
                                                  {"a.d", "{}"s},
                                                  {"none", "null"s},
                                                  {"big", "18446744073709551615"s},
                                                  {"nan", "NaN"s}}));
}

TEST(ChromeSpans, AreKeyedByCategoryAndIdAndTakeTheLowestFreeLane) {
  const MemorySink sink = import_events({
      event('b', "one", 0, R"(,"cat":"net","id":1,"args":{"url":"/","state":"sent"})"),
      event('b', "two", 1, R"(,"cat":"net","id":"0x2")"),
      event('b', "disk", 2, R"(,"cat":"io","id":1)"),
      event('e', "other", 3, R"(,"cat":"net","id":1,"pid":7,"args":{"state":"done"})"),
      event('b', "three", 3, R"(,"cat":"net","id":1)"),
      event('e', "", 4, R"(,"cat":"io","id":1)"),
      event('e', "two", 5, R"(,"cat":"net","id":"0x2")"),
      event('e', "lost", 6, R"(,"cat":"net","id":9)"),
  });
  EXPECT_THAT(spans_of(sink), ElementsAre("net/0 one 0-3", "net/1 two 1-5", "io/0 disk 2-4",
                                          "net/0 three 3-6 unfinished"));
  EXPECT_EQ(sink.spans[0].attributes, (Attributes{{"url", "/"s}, {"state", "done"s}}));
  EXPECT_EQ(sink.tracks[raw(sink.spans[0].track)].kind, TrackKind::kAsync);
  EXPECT_EQ(warnings_of(sink), (Counts{{"unmatched_span", 1}}));
}

TEST(ChromeSpans, OfOneIdNestAndCloseByName) {
  const std::string id = R"(,"id":1)";
  const MemorySink sink =
      import_events({event('b', "a", 0, id), event('b', "b", 1, id), event('b', "b", 2, id),
                     event('e', "b", 3, id), event('e', "a", 4, id), event('e', "b", 5, id)});
  EXPECT_THAT(spans_of(sink), ElementsAre("async/0 a 0-4", "async/1 b 1-5", "async/2 b 2-3"));
}

TEST(ChromeSpans, LocalIdsArePerProcessAndScopesAreApart) {
  const MemorySink sink = import_events({
      event('b', "x", 0, R"(,"pid":1,"id2":{"local":"0x1"})"),
      event('b', "x", 1, R"(,"pid":2,"id2":{"local":"0x1"})"),
      event('b', "x", 2, R"(,"pid":3,"id2":{"global":"0x1"})"),
      event('b', "x", 3, R"(,"pid":4,"id":"0x1","scope":"frames")"),
      event('e', "x", 4, R"(,"pid":1,"id2":{"local":"0x1"})"),
      event('e', "x", 5, R"(,"pid":2,"id2":{"global":"0x1"})"),
      event('e', "x", 6, R"(,"pid":2,"id2":{"local":"0x1"})"),
      event('e', "x", 7, R"(,"pid":4,"id":"0x1","scope":"frames")"),
  });
  EXPECT_THAT(spans_of(sink),
              ElementsAre("async/0 x 0-4", "async/0 x 1-6", "async/0 x 2-5", "async/0 x 3-7"));
}

TEST(ChromeSpans, LegacyPhasesWorkAndStepsAreMessagesOnTheirTrack) {
  const std::string id = R"(,"cat":"load","id":1)";
  const MemorySink sink = import_events({event('S', "page", 0, id),
                                         event('T', "page", 1, id + R"(,"args":{"step":"dns"})"),
                                         event('n', "note", 2, id), event('F', "page", 3, id)});
  EXPECT_THAT(spans_of(sink), ElementsAre("load/0 page 0-3"));
  ASSERT_EQ(sink.messages.size(), 2);
  EXPECT_EQ(sink.messages[0].attributes, (Attributes{{"step", "dns"s}}));
  EXPECT_EQ(sink.messages[1].text, "note");
  EXPECT_EQ(sink.messages[1].track, sink.spans[0].track);
}

TEST(ChromeSpans, TooManyOfOneIdAreKeptUnfinished) {
  const MemorySink sink =
      import_events(Lines(kMaxOpenSpansPerId + 2, event('b', "x", 0, R"(,"id":0)")));
  EXPECT_EQ(sink.spans.size(), kMaxOpenSpansPerId + 2);
  EXPECT_EQ(warnings_of(sink), (Counts{{"too_many_open_spans", 2}}));
}

// Thread 1 has a@0-10 around b@2-4; thread 2 has c@0-20 around d@12-14, then e@30-40 around
// f@30-31.
MemorySink import_flows(Lines flows) {
  const std::string one = R"(,"tid":1)";
  const std::string two = R"(,"tid":2)";
  flows.insert(flows.end(),
               {x_event("a", 0, 10, one), x_event("b", 2, 2, one), x_event("c", 0, 20, two),
                x_event("d", 12, 2, two), x_event("e", 30, 10, two), x_event("f", 30, 1, two)});
  return import_events(flows);
}

std::string flow(char phase, int ts, int tid, int id, const std::string& more = "") {
  return event(phase, "post", ts,
               ",\"tid\":" + std::to_string(tid) + ",\"id\":" + std::to_string(id) + more);
}

constexpr const char* kEnclosing = R"(,"bp":"e")";

TEST(ChromeFlows, StartAndStepBindToTheEnclosingZoneAndTheEndToTheNext) {
  const MemorySink sink =
      import_flows({flow('s', 2, 1, 0), flow('t', 6, 1, 0), flow('f', 11, 2, 0),  //
                    flow('s', 4, 1, 1), flow('f', 15, 2, 1, kEnclosing),          //
                    flow('s', 10, 1, 2), flow('f', 30, 2, 2)});
  EXPECT_THAT(links_of(sink), ElementsAre("b@2 > a@6", "a@6 > d@12", "b@4 > c@15", "a@10 > e@30"));
  EXPECT_EQ(sink.sites[raw(sink.links[0].site)].name, "post");
  EXPECT_EQ(warnings_of(sink), Counts{});
}

TEST(ChromeFlows, TheEndFreesTheId) {
  const MemorySink sink =
      import_flows({flow('s', 1, 1, 0), flow('f', 2, 2, 0, kEnclosing),
                    flow('f', 3, 2, 0, kEnclosing), flow('s', 5, 1, 0), flow('f', 6, 2, 0)});
  EXPECT_THAT(links_of(sink), ElementsAre("a@1 > c@2", "a@5 > d@12"));
  EXPECT_EQ(warnings_of(sink), (Counts{{"unmatched_flow", 1}}));
}

TEST(ChromeFlows, AnEndMayStandBeforeItsStartInATie) {
  const MemorySink sink = import_flows({flow('f', 5, 2, 0, kEnclosing), flow('s', 5, 1, 0)});
  EXPECT_THAT(links_of(sink), ElementsAre("a@5 > c@5"));
  EXPECT_EQ(warnings_of(sink), Counts{});
}

TEST(ChromeFlows, ThoseThatCannotBeBoundAreCounted) {
  const MemorySink sink = import_flows({flow('s', 11, 1, 0), flow('f', 12, 2, 0),  //
                                        flow('s', 1, 1, 1), flow('f', 50, 2, 1),   //
                                        flow('s', 1, 1, 2), flow('f', 2, 2, 2, R"(,"cat":"x")")});
  EXPECT_THAT(links_of(sink), ElementsAre());
  EXPECT_EQ(warnings_of(sink), (Counts{{"flow_outside_zone", 2}, {"unmatched_flow", 4}}));
  EXPECT_EQ(sink.skipped_events, 6);
}

TEST(ChromeFlows, BindIdLinksZones) {
  const MemorySink sink = import_events({
      x_event("make", 0, 1, R"(,"bind_id":"0x1","flow_out":true)"),
      event('B', "pass", 2, R"(,"tid":2,"bind_id":"0x1","flow_in":true,"flow_out":true)"),
      event('E', "", 3, R"(,"tid":2)"),
      x_event("use", 4, 1, R"(,"bind_id":"0x1","flow_in":true)"),
      x_event("also", 6, 1, R"(,"bind_id":"0x1","flow_in":true)"),
      x_event("loop", 8, 1, R"(,"bind_id":"0x2","flow_in":true,"flow_out":true)"),
      x_event("orphan", 10, 1, R"(,"bind_id":"0x3","flow_in":true)"),
  });
  EXPECT_THAT(links_of(sink), ElementsAre("make@0 > pass@2", "pass@2 > use@4", "pass@2 > also@6"));
  EXPECT_EQ(warnings_of(sink), (Counts{{"unmatched_bind_id", 1}}));
  EXPECT_EQ(sink.skipped_events, 0);
}

TEST(ChromeFlows, ThoseThatNeverEndAreGivenUpOldestFirst) {
  constexpr int kFlows = 2 * kMaxOpenFlows + 1;
  Lines flows{flow('f', 6, 2, kFlows - 1), flow('f', 6, 2, kMaxOpenFlows), flow('f', 6, 2, 0)};
  for (int id = 0; id < kFlows; ++id) flows.push_back(flow('s', 5, 1, id));
  const MemorySink sink = import_flows(flows);
  EXPECT_THAT(links_of(sink), ElementsAre("a@5 > d@12", "a@5 > d@12"));
  EXPECT_EQ(warnings_of(sink).at("too_many_open_flows"), kMaxOpenFlows);
  EXPECT_EQ(sink.skipped_events, std::ssize(flows) - 4);
}

TEST(ChromeCounters, GiveAPlotForEachKey) {
  const MemorySink sink = import_events({
      event('C', "pets", 1, R"(,"args":{"cats":1,"dogs":"2.5"})"),
      event('C', "pets", 2, R"(,"args":{"cats":"9007199254740993"})"),
      event('C', "pets", 3, R"(,"tid":4,"args":{"dogs":3,"fish":null})"),
      event('C', "pets", 4, R"(,"id":"0x1","args":{"cats":4})"),
      event('C', "pets", 5, R"(,"pid":2,"args":{"cats":5})"),
  });
  Lines names;
  for (const Plot& plot : sink.plots) names.push_back(plot.name);
  EXPECT_THAT(names, ElementsAre("pets.cats", "pets.dogs", "pets[0x1].cats", "pets.cats"));
  using Sample = std::tuple<std::uint32_t, Nanos, Number>;
  std::vector<Sample> samples;
  samples.reserve(sink.samples.size());
  for (const auto& one : sink.samples) samples.emplace_back(raw(one.plot), one.time_ns, one.value);
  EXPECT_EQ(samples, (std::vector<Sample>{{0, 1000, 1},
                                          {1, 1000, 2.5},
                                          {0, 2000, 9007199254740993},
                                          {1, 3000, 3},
                                          {2, 4000, 4},
                                          {3, 5000, 5}}));
  EXPECT_EQ(warnings_of(sink), (Counts{{"bad_counter_value", 1}}));
}

TEST(ChromeInstants, AreMessagesAndGlobalOnesAreMarkers) {
  const MemorySink sink =
      import_events({event('R', "mark", 3), event('I', "vsync", 2, R"(,"s":"g")"),
                     event('i', "miss", 1, R"(,"s":"t","cat":"cache","args":{"key":4})")});
  Lines lines;
  for (const auto& message : sink.messages) {
    lines.push_back(message.text + "@" + microseconds(message.time_ns) +
                    (message.is_marker ? " marker" : ""));
  }
  ASSERT_THAT(lines, ElementsAre("miss@1", "vsync@2 marker", "mark@3"));
  EXPECT_EQ(sink.messages[0].attributes, (Attributes{{"key", 4}}));
  EXPECT_EQ(sink.sites[raw(sink.messages[0].site.value_or(kUnknownSite))].category, "cache");
}

}  // namespace
}  // namespace tickline::test
