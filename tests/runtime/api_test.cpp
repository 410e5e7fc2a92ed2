// What each call of the API puts in a capture.

#include <fmt/core.h>

#include "runtime/recording.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

class EveryCall : public testing::TestWithParam<const char*> {
 protected:
  const Recording recording_{{program(GetParam())}};
};
INSTANTIATE_TEST_SUITE_P(Languages, EveryCall, testing::Values("every_call_c", "every_call_cpp"));

TEST_P(EveryCall, RecordsZonesWithTheirPlaces) {
  EXPECT_EQ(recording_.result.status, 0);
  EXPECT_THAT(recording_.warnings, testing::IsEmpty());
  EXPECT_THAT(recording_.outline(),
              testing::UnorderedElementsAre("macros", ".think", "..named by a macro",
                                            "...named at run time", "....draw %s",
                                            ".....no arguments", ".entered", "..item %d", "decode",
                                            "f outer", ".f item %d", "f decode"));
  for (const MemorySink::Zone& zone : recording_.zones) {
    const Site& site = recording_.sites[raw(zone.site)];
    if (zone.name == "draw %s") {
      EXPECT_EQ(site.path + "|" + zone.label, "mesh|draw rock");
    } else if (zone.name == "named at run time") {
      EXPECT_THAT(site.file, HasSubstr("every_call.c"));
      EXPECT_EQ(site.function, "macros");
      EXPECT_GT(site.line, 10U);
    } else if (zone.name == "decode") {
      EXPECT_EQ(zone.duration_ns, 400);
      EXPECT_EQ(recording_.tracks[raw(zone.track)].kind, TrackKind::kExplicit);
    }
  }
  EXPECT_EQ(recording_.tracks.at(0).name, "functions");
  EXPECT_EQ(recording_.processes.at(0).name, GetParam());
}

TEST_P(EveryCall, RecordsFramesPlotsAndMessages) {
  std::vector<std::string> lines;
  lines.reserve(recording_.frames.size());
  for (const Frame& frame : recording_.frames) {
    lines.push_back(fmt::format("{} #{}", recording_.frame_sets[raw(frame.set)].name, frame.index));
  }
  EXPECT_THAT(lines,
              ElementsAre("render #0", "physics #0", "vsync #0", "f render #0", "f physics #0"));
  EXPECT_EQ(recording_.frames.at(2).duration_ns, 250);

  lines.clear();
  for (const MemorySink::Sample& sample : recording_.samples) {
    const Plot& plot = recording_.plots[raw(sample.plot)];
    const double* real = std::get_if<double>(&sample.value);
    lines.push_back(fmt::format("{}|{}|{}|{}", plot.path, plot.name, raw(plot.unit),
                                real != nullptr ? fmt::format("{:.1f}", *real)
                                                : std::to_string(std::get<0>(sample.value))));
  }
  EXPECT_THAT(lines,
              ElementsAre("game|entities|0|3", "|heap|2|4096", "|load|3|12.5", "|latency|4|250",
                          "|f flags|1|255", "|f speed|0|0.5", "|f flags|1|-1", "|f speed|0|1.5"));

  lines.clear();
  for (const MemorySink::StoredMessage& message : recording_.messages) {
    lines.push_back(fmt::format("{}|{}|{}{}", message.path, message.text, raw(message.severity),
                                message.is_marker ? "|marker" : ""));
  }
  EXPECT_THAT(lines, ElementsAre("assets|tree.png is missing|1", "|gave up|3",
                                 "|level loaded|1|marker", "|key down|1|marker", "|f 99%|2",
                                 "|f marker|1|marker", "|f early marker|1|marker"));
  EXPECT_EQ(recording_.messages.at(3).time_ns, recording_.samples.at(3).time_ns);
}

TEST(Api, DoesNothingWithoutARecorder) {
  for (const char* setting :
       {"A=1", "TICKLINE_RECORDER=,=,socket", "TICKLINE_RECORDER=socket=tickline-none"}) {
    const RunResult result = run({program("every_call_c")}, {.environment = {setting}});
    EXPECT_EQ(result.status, 1) << setting;
    EXPECT_EQ(result.out + result.err, "");
  }
}

TEST(Api, LeavesNothingWhenDisabled) {
  EXPECT_EQ(Recording({program("every_call_disabled")}).result.processes, 0);
  const std::string binary = read_file(program("every_call_disabled"));
  EXPECT_EQ(binary.find("level loaded"), std::string::npos);
}

TEST(Api, TimesAgreeWithTheProgramsOwnClock) {
  constexpr Nanos kErrorNs = 20'000;
  for (const char* clock : {"TICKLINE_CLOCK=", "TICKLINE_CLOCK=monotonic"}) {
    const Recording recording({"env", clock, program("scenarios"), "clock_readings"});
    ASSERT_EQ(recording.finished("%lld"), 4);
    Nanos previous_end_ns = 0;
    for (std::size_t index = 0; index < 4; ++index) {
      const MemorySink::Zone& zone = recording.zones[index];
      const Nanos before_ns = std::stoll(zone.label);
      const Nanos inside_ns = std::get<0>(recording.samples.at(index).value);
      EXPECT_LE(previous_end_ns, before_ns + kErrorNs);
      EXPECT_LE(before_ns, zone.start_ns + kErrorNs);
      EXPECT_LE(zone.start_ns, inside_ns + kErrorNs);
      previous_end_ns = zone.start_ns + zone.duration_ns;
      EXPECT_LE(inside_ns, previous_end_ns + kErrorNs);
    }
  }
}

TEST(Api, NeverCachesANameThatCanChange) {
  EXPECT_THAT(Recording({program("scenarios"), "run_time_names"}).outline(),
              ElementsAre("a", "b", "c", "d", "e", ".f", "..(null)", "...(idle)"));
}

TEST(Api, FormatsArgumentsLater) {
  const Recording recording({program("scenarios"), "formats"});
  EXPECT_EQ(recording.result.status, 0);
  EXPECT_THAT(
      recording.message_texts(),
      ElementsAre("abc|ab|(null)|é", "-3 18446744073709551615 -5 4   2.2 0.5 x 0x10",
                  "No such file or directory", "a1", "(not)a path", "%2$d %1$d", EndsWith("xxx…")));
  EXPECT_THAT(recording.warnings, ElementsAre(Key("text_cut"), Key("unknown_conversion")));
}

TEST(Api, APauseGivesNoZoneAWrongParentAndNoFrameAWrongLength) {
  const Recording recording({program("scenarios"), "pauses"});
  EXPECT_THAT(recording.outline(), ElementsAre("whole", ".ends unseen!", ".(unknown)!", "..empty"));
  ASSERT_EQ(recording.frames.size(), 2U);
  EXPECT_EQ(recording.frames[1].index, 3);
  ASSERT_EQ(recording.gaps.size(), 1U);
  EXPECT_EQ(recording.gaps[0].reason, GapReason::kPaused);
  EXPECT_EQ(recording.dropped_events(), 0);
}

TEST(Api, ThreadsShareAFrameSet) {
  EXPECT_EQ(Recording({program("scenarios"), "frames_across_threads"}).frames.size(), 19999U);
}

TEST(Api, ReportsMisuseAndKeepsExplicitTimes) {
  const Recording recording({program("scenarios"), "misuse"});
  EXPECT_EQ(recording.warnings.at("unmatched_end").count, 2);
  EXPECT_EQ(recording.warnings.at("bad_explicit_time").count, 2);
  ASSERT_THAT(recording.outline(), ElementsAre("one", "overlaps", "follows"));
  EXPECT_EQ(recording.zones[1].duration_ns, 200);
  EXPECT_THAT(recording.zones[1].track, Not(recording.zones[0].track));
  EXPECT_EQ(recording.zones[2].track, recording.zones[0].track);
}

}  // namespace
}  // namespace tickline::test
