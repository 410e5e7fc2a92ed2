// What groups, stats, locks, allocations and GPU zones put in a capture.

#include <fmt/format.h>

#include "runtime/recording.hpp"
#include "support/child_process.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

using record::GroupRule;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Key;
using testing::Not;
using testing::Pair;
using Lines = std::vector<std::string>;

const MemorySink::Zone& zone_named(const MemorySink& sink, std::string_view name) {
  return sink.zones.at(std::ranges::find(sink.zones, name, &MemorySink::Zone::name) -
                       sink.zones.begin());
}

// Each plot's samples; a stat's as "frame:value".
std::map<std::string, std::string> series_of(const MemorySink& sink) {
  std::map<std::string, std::string> series;
  for (const MemorySink::Sample& sample : sink.samples) {
    const Plot& plot = sink.plots[raw(sample.plot)];
    std::string& text = series[plot.name];
    for (const Frame& frame : sink.frames) {
      if (frame.set == plot.frame_set && frame.start_ns == sample.time_ns)
        text += fmt::format("{}:", frame.index);
    }
    std::visit([&](auto value) { text += fmt::format("{} ", value); }, sample.value);
  }
  return series;
}

Lines lock_story(const MemorySink& sink) {
  constexpr std::array kActions{"wait", "failed", "timed out", "hold", "notify"};
  Lines lines;
  for (const LockEvent& event : sink.lock_events) {
    lines.push_back(fmt::format("{} {}{} {}{}", sink.tracks[raw(event.track)].name,
                                kActions.at(raw(event.action)), event.is_shared ? " shared" : "",
                                sink.locks[raw(event.lock)].name, event.finished ? "" : "!"));
  }
  return lines;
}

class EveryStat : public testing::TestWithParam<const char*> {
 protected:
  const Recording recording_{{program(GetParam())}};
};
INSTANTIATE_TEST_SUITE_P(Languages, EveryStat, testing::Values("every_stat_c", "every_stat_cpp"));

TEST_P(EveryStat, RecordsTheZonesOfGroupsThatAreOn) {
  EXPECT_EQ(recording_.result.status, 0) << "an argument was evaluated in a group that is off";
  EXPECT_THAT(recording_.warnings, IsEmpty());
  EXPECT_THAT(
      recording_.outline(),
      ElementsAre("in", ".body %d", "..fast", "...conditional", "....idle", "....long enough",
                  ".....stall", "......plotted", ".......gc", "........sweep", "entered",
                  ".entered pause", "..f zone", "...f pause", "solve", "solve", "solve",
                  "with stack", "scene", ".shadows", "overlapping"));
  const auto site_of = [&](const char* name) {
    return recording_.sites[raw(zone_named(recording_, name).site)];
  };
  EXPECT_EQ(site_of("in").group, "Rigid bodies");
  EXPECT_EQ(site_of("solve").group, "Rigid bodies");
  EXPECT_EQ(site_of("fast").group, "Quick");
  EXPECT_EQ(site_of("f zone").group, "Bound");
  EXPECT_EQ(site_of("conditional").group, "");
  EXPECT_EQ(site_of("idle").role, SiteRole::kIdle);
  EXPECT_EQ(site_of("stall").role, SiteRole::kStall);
  EXPECT_EQ(site_of("gc").role, SiteRole::kPause);

  EXPECT_THAT(recording_.groups, ElementsAre(Key("Audit"), Key("Bound"), Key("Quick"),
                                             Key("Rigid bodies"), Key("Unused")));
  const Group& physics = recording_.groups.at("Rigid bodies");
  EXPECT_EQ(std::tie(physics.identifier, physics.category, physics.sort_order),
            std::tuple("Physics", "Simulation", -2));
  const Group& audit = recording_.groups.at("Audit");
  EXPECT_TRUE(audit.is_verbose && audit.was_ever_off && !audit.is_enabled && !physics.was_ever_off);
}

TEST_P(EveryStat, LabelsAndStacksReachTheirOwnZoneOrMessage) {
  const auto text = [](const char* value) { return testing::VariantWith<std::string>(value); };
  EXPECT_EQ(zone_named(recording_, "conditional").label, "label 1");
  EXPECT_THAT(
      zone_named(recording_, "conditional").attributes,
      ElementsAre(Pair("sublabel", text("first note")), Pair("sublabel 2", text("second"))));
  EXPECT_EQ(zone_named(recording_, "idle").label, "stays");
  EXPECT_EQ(zone_named(recording_, "f zone").label, "f label");
  const auto has_stack =
      ElementsAre(Pair("stack", testing::VariantWith<std::string>(HasSubstr(GetParam()))));
  EXPECT_THAT(zone_named(recording_, "with stack").attributes, has_stack);
  EXPECT_THAT(recording_.messages.at(0).attributes, has_stack);
  EXPECT_THAT(recording_.messages.at(1).attributes, IsEmpty());
}

TEST_P(EveryStat, PausesMatchTheirZones) {
  Lines lines;
  for (const Pause& pause : recording_.pauses) {
    const MemorySink::Zone& zone = zone_named(recording_, recording_.sites[raw(pause.site)].name);
    EXPECT_EQ(std::pair(pause.start_ns, pause.end_ns - pause.start_ns),
              std::pair(zone.start_ns, zone.duration_ns));
    lines.push_back(fmt::format("{} {} {}", zone.name, raw(pause.kind), pause.stops_process));
  }
  EXPECT_THAT(
      lines, ElementsAre("sweep 3 true", "gc 0 false", "f pause 1 false", "entered pause 2 false"));
}

TEST_P(EveryStat, StatsHaveAValueForEachFrameOfTheFirstSet) {
  const std::map<std::string, std::string> expected{
      {"contacts", "0:9 1:0 2:29 "},
      {"speed", "0:0 1:0.5 2:1 "},
      {"spawned", "0:102 1:104 2:106 "},
      {"heap", "0:71 1:141 2:211 "},
      {"meshes", "0:64 1:128 2:192 "},
      {"capacity", "0:4096 1:4096 2:4096 "},
      {"islands", "0:-5 1:-5 2:-5 "},
      {"solve", "0:700 1:700 2:700 "},
      {"cast (calls)", "0:1 1:2 2:3 "},
      {"f count", "0:2.25 1:2.25 2:2.25 "},
      {"ms", "1500000 "},
      {"us", "2000 "},
      {"ticks", "0 "},
      {"between", "25 "},
      {"interval", "250 "},
      {"plotted", fmt::format("{} ", zone_named(recording_, "plotted").duration_ns)}};
  EXPECT_THAT(series_of(recording_), IsSupersetOf(expected));
  EXPECT_THAT(series_of(recording_), Not(Contains(Key(testing::AnyOf("checks", "secret stat")))));
  for (const Plot& plot : recording_.plots) {
    EXPECT_EQ(plot.starts_at_zero, plot.name == "ms" || plot.name == "pool");
    if (plot.name != "meshes") continue;
    EXPECT_EQ(recording_.plots.at(raw(plot.partner.value())).name, "capacity");
  }
  EXPECT_EQ(recording_.frame_sets.at(0).budget_ns, 5000);
  EXPECT_EQ(recording_.frames.at(0).track, TrackId{0});
}

TEST_P(EveryStat, RecordsLocksAllocationsSpansAndGpuZones) {
  EXPECT_THAT(lock_story(recording_),
              ElementsAre("main failed table", "main wait shared table", "main hold shared table",
                          "main timed out ready", "main wait ready", "main notify ready"));
  Lines lines;
  for (const Allocation& allocation : recording_.allocations) {
    lines.push_back(
        fmt::format("{} {}", recording_.sites[raw(allocation.site)].name, allocation.size_bytes));
  }
  EXPECT_THAT(lines, ElementsAre("resources 100", "texture 20", "resources -100", "f block 3",
                                 "texture -20"));
  EXPECT_EQ(series_of(recording_).at("pool"), "100 120 20 23 3 ");

  lines.clear();
  for (const Span& span : recording_.spans)
    lines.push_back(recording_.sites[raw(span.site)].name + (span.finished ? "" : "!"));
  EXPECT_THAT(lines, ElementsAre("request", "f request", "timed", "never ends!"));
  EXPECT_EQ(recording_.spans.at(2).end_ns - recording_.spans.at(2).start_ns, 30);

  const MemorySink::Zone& shadows = zone_named(recording_, "shadows");
  EXPECT_EQ(std::pair(shadows.start_ns, shadows.duration_ns), std::pair(Nanos{5025}, Nanos{25}));
  EXPECT_EQ(recording_.tracks[raw(shadows.track)].kind, TrackKind::kGpu);
  EXPECT_EQ(recording_.tracks[raw(zone_named(recording_, "overlapping").track)].parent,
            shadows.track);
}

TEST(Groups, AreSwitchedAtTheStartByNameOrIdentifier) {
  using Setting = GroupRule::Setting;
  const Recording recording({program("every_stat_c")}, {.group_rules = {{Setting::kOff, "all"},
                                                                        {Setting::kOn, "aUDIT"},
                                                                        {Setting::kOn, "Quick"},
                                                                        {Setting::kOn, "a,b+c"}}});
  EXPECT_EQ(recording.result.status, 11);
  EXPECT_THAT(recording.outline(), IsSupersetOf({"audit", ".fast", "entered audit"}));
  EXPECT_EQ(recording.finished("in") + recording.finished("solve"), 0);
  EXPECT_EQ(series_of(recording).at("checks"), "0:1 1:1 2:1 ");
  EXPECT_FALSE(series_of(recording).contains("spawned"));
  EXPECT_THAT(recording.warnings.at("no_such_group").message,
              HasSubstr("no group is named 'a,b+c'; the program has Audit,"));
}

TEST(Groups, CompiledOutOnesAndADisabledBuildLeaveNoText) {
  const std::string enabled = read_file(program("every_stat_cpp"));
  EXPECT_NE(enabled.find("long enough"), std::string::npos);
  EXPECT_EQ(enabled.find("secret zone"), std::string::npos);
  EXPECT_EQ(read_file(program("every_stat_disabled")).find("long enough"), std::string::npos);
  EXPECT_EQ(run({program("every_stat_disabled")}).status, 0);
  EXPECT_EQ(run({program("every_stat_c")}).status, 0);
}

TEST(Groups, SwitchingNeverUnbalancesAZone) {
  const Recording recording({program("threaded_stats"), "toggling"}, {.lossless = true});
  EXPECT_THAT(recording.warnings, IsEmpty());
  EXPECT_EQ(recording.finished("outer"), 40000);
  EXPECT_EQ(recording.finished("inner"), 40000);
  for (const MemorySink::Zone& zone : recording.zones)
    ASSERT_EQ(zone.depth == 0, zone.name == "outer" && zone.finished);
}

TEST(Groups, AForkedChildInheritsTheSwitchesAndThenHasItsOwn) {
  EXPECT_THAT(Recording({program("threaded_stats"), "forking"}).outline(),
              testing::UnorderedElementsAre("inherited", "on in the parent"));
}

TEST(Hook, SeesEachZoneWithOrWithoutARecorder) {
  EXPECT_EQ(run({program("hooked")}).out, "<outer <view > <item %d > <entered > > ");
  const Recording recording({program("hooked")},
                            {.group_rules = {{GroupRule::Setting::kOn, "Audit"}}});
  EXPECT_THAT(recording.outline(), ElementsAre("outer", ".view", ".item %d", ".audit", ".entered"));
}

TEST(Stats, NoAdditionIsLostBetweenThreadsAndFrames) {
  const Recording recording({program("threaded_stats"), "counting"});
  std::int64_t total = 0;
  for (const MemorySink::Sample& sample : recording.samples)
    total += std::get<std::int64_t>(sample.value);
  EXPECT_EQ(total, 40000);
}

TEST(Stats, AKeptValueGoesOnCountingWhileItsGroupIsOff) {
  EXPECT_THAT(series_of(Recording({program("threaded_stats"), "kept while off"})),
              ElementsAre(Pair("kept", "1:6 ")));
}

TEST(Stats, AProgramWithoutFramesGetsItsTotals) {
  EXPECT_THAT(series_of(Recording({program("threaded_stats"), "without frames"})),
              ElementsAre(Pair("contacts", "5 ")));
}

TEST(Stats, AForkedChildStartsWithWhatItsParentHadAtTheFork) {
  const Recording recording({program("threaded_stats"), "parent goes on"});
  EXPECT_THAT(recording.warnings, IsEmpty());
  EXPECT_THAT(recording.outline(), Contains("still on!"));
  EXPECT_THAT(series_of(recording), ElementsAre(Pair("bodies", "0:6 "), Pair("own", "0:2 ")));
}

TEST(Stats, AFirstSetThatEndsEarlyIsToldAndAnotherCanBeNamed) {
  const Recording lost({program("threaded_stats"), "after loading"});
  EXPECT_THAT(lost.warnings, ElementsAre(Key("stats_without_frames")));
  EXPECT_THAT(series_of(lost), ElementsAre(Pair("contacts", "6 ")));
  const Recording named({program("threaded_stats"), "following render"});
  EXPECT_THAT(named.warnings, IsEmpty());
  EXPECT_THAT(series_of(named), ElementsAre(Pair("contacts", "0:2 1:2 ")));
}

TEST(Stats, WhatIsCountedBetweenFramesBelongsToNone) {
  EXPECT_THAT(series_of(Recording({program("threaded_stats"), "between frames"})),
              ElementsAre(Pair("contacts", "0:2 1:2 ")));
}

TEST(Stats, ADeclarationAMacroAndAFunctionReachTheSameStatAndGroup) {
  const Recording recording({program("threaded_stats"), "written three ways"});
  EXPECT_THAT(series_of(recording), Contains(Pair("textures", "7 ")));
  EXPECT_THAT(recording.groups, ElementsAre(Key("Audit"), Key("Drawing"), Key("Physics")));
  EXPECT_THAT(recording.outline(), IsEmpty());
}

TEST(Stats, OverloadLeavesNoFrameWithoutItsValues) {
  const Recording recording({program("threaded_stats"), "overloaded"}, {.buffer_bytes = 256 << 10});
  ASSERT_GT(recording.dropped_events(), 0);
  EXPECT_EQ(recording.samples.size(), 3 * recording.frames.size());
}

TEST(Stats, TheProgramReadsItsOwnTable) {
  const TempFolder folder;
  const RunResult result = run_tickline(
      {"record", "-o", folder.file("a.tickline"), "--", program("threaded_stats"), "overlay"});
  EXPECT_EQ(result.out, "solve 0 1; contacts 1 7\n") << result.err;
}

TEST(Locks, RecordWaitsHoldsAndWhatIsHeldAtTheEnd) {
  const Recording recording({program("threaded_stats"), "contention"});
  EXPECT_EQ(recording.result.status, 0);
  EXPECT_THAT(recording.warnings, IsEmpty());
  EXPECT_THAT(lock_story(recording),
              IsSupersetOf({"main hold early", "main timed out changed", "main wait changed",
                            "other timed out timed", "other hold shared shared", "other hold early",
                            "other notify changed", "main hold early!", "main hold timed!",
                            "main hold shared shared!"}));
}

TEST(Locks, KeepTheirNameAndCountARecursiveHoldOnce) {
  const Recording recording({program("threaded_stats"), "odd locks"});
  EXPECT_THAT(recording.warnings, IsEmpty());
  EXPECT_THAT(lock_story(recording), ElementsAre("main hold inner"));
}

TEST(Allocations, AreMatchedInOrderAcrossThreads) {
  const Recording recording({program("threaded_stats"), "allocations"},
                            {.lossless = true, .buffer_bytes = 256 << 10});
  EXPECT_THAT(recording.warnings, IsEmpty());
  ASSERT_EQ(recording.allocations.size(), 120000U);
  for (std::size_t index = 0; index < recording.allocations.size(); ++index) {
    ASSERT_EQ(recording.allocations[index].is_free, index % 2 == 1);
  }
}

}  // namespace
}  // namespace tickline::test
