// What programs that were written for Tracy or for Unreal's stats put in a capture.

#include <fmt/format.h>

#include "runtime/recording.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;
using testing::UnorderedElementsAre;
using Lines = std::vector<std::string>;

std::string describe(const MemorySink::Attributes& attributes) {
  std::string text;
  for (const auto& [key, value] : attributes)
    text += key == "stack" ? " +stack" : " [" + std::get<std::string>(value) + "]";
  return text;
}

// A recording that must have gone well, as lines of text.
struct Story : Recording {
  explicit Story(const Lines& command, const record::RecordOptions& options = {})
      : Recording(command, options) {
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(warnings, IsEmpty());
  }

  const Site& site_of(std::size_t zone) const { return sites.at(raw(zones.at(zone).site)); }

  Lines zone_lines() const {
    Lines lines = outline();
    for (std::size_t at = 0; at < lines.size(); ++at) {
      if (!zones[at].label.empty()) lines[at] += " '" + zones[at].label + "'";
      lines[at] += describe(zones[at].attributes);
    }
    return lines;
  }

  Lines plot_lines() const {
    Lines lines;
    for (const Plot& plot : plots) {
      lines.push_back(plot.name + (plot.unit == PlotUnit::kBytes     ? " in bytes:"
                                   : plot.unit == PlotUnit::kPercent ? " in %:"
                                                                     : ":"));
    }
    for (const Sample& sample : samples) {
      std::visit([&](auto value) { lines[raw(sample.plot)] += fmt::format(" {}", value); },
                 sample.value);
    }
    return lines;
  }

  Lines message_lines() const {
    constexpr std::array kSeverities{"debug", "info", "warning", "error"};
    Lines lines;
    for (const StoredMessage& message : messages) {
      lines.push_back(fmt::format("{} ({}){}{}", kSeverities.at(raw(message.severity)),
                                  message.path, message.text, describe(message.attributes)));
    }
    return lines;
  }

  Lines lock_lines() const {
    constexpr std::array kActions{"wait", "failed", "timed out", "hold", "notify"};
    Lines lines;
    for (const LockEvent& event : lock_events) {
      lines.push_back(fmt::format("{}: {}{}{}", locks[raw(event.lock)].name,
                                  kActions.at(raw(event.action)), event.is_shared ? " shared" : "",
                                  event.finished ? "" : "!"));
    }
    return lines;
  }

  std::map<std::string, int> frame_counts() const {
    std::map<std::string, int> counts;
    for (const Frame& frame : frames) ++counts[frame_sets[raw(frame.set)].name];
    return counts;
  }
};

Story tracy(const std::string& part) {
  return Story({program("tracy"), part});
}

TEST(Tracy, ZonesKeepTheirNamesTextsAndPlaces) {
  const Story story = tracy("zones");
  EXPECT_THAT(
      story.zone_lines(),
      ElementsAre("plain 'a%s' [a%sb] [18446744073709551615] [3 of five]", ".inner 'inner 0'",
                  ".inner 'inner 1'", "zones", ".named 'label' [0.5] [method]", "..script 0",
                  "..script 1", "..zones", "..deep +stack", "..caught"));
  EXPECT_EQ(story.tracks.at(0).name, "game");
  EXPECT_EQ(story.site_of(4).path, "physics");
  EXPECT_EQ(story.site_of(1).function, "plain");
  EXPECT_THAT(story.site_of(1).file, EndsWith("programs/tracy.cpp"));
  EXPECT_EQ(story.site_of(1).line, story.site_of(0).line + 6);
}

TEST(Tracy, ZonesInC) {
  const Story story = tracy("c_zones");
  EXPECT_THAT(story.zone_lines(), ElementsAre("c_zones 'label' [text] [42] [ff]",
                                              ".elsewhere 'copy 1'", "..deep +stack"));
  EXPECT_EQ(story.tracks.at(0).name, "in C");
  EXPECT_EQ(story.site_of(0).file, "a file of its choice");
}

TEST(Tracy, FramesPlotsMessagesAndSections) {
  const Story story = tracy("series");
  EXPECT_THAT(story.frame_counts(),
              ElementsAre(Pair("audio", 3), Pair("frame", 2), Pair("physics", 2)));
  EXPECT_THAT(story.plot_lines(), ElementsAre("calls: 1 2 3", "load in %: 12.5",
                                              "memory in bytes: 1152921504606846976 5"));
  EXPECT_THAT(story.message_lines(),
              ElementsAre("info ()a%sb", "info ()100% literal", "info ()deep +stack",
                          "info (app info)build 7", "debug ()trace", "warning ()warning",
                          "error ()fatal +stack"));
  Lines sections;
  for (const Span& span : story.spans)
    sections.push_back(story.sites[raw(span.site)].name + (span.finished ? "" : "!"));
  EXPECT_THAT(sections, ElementsAre("level 1", "boss"));
}

TEST(Tracy, FramesPlotsAndMessagesInC) {
  const Story story = tracy("c_series");
  EXPECT_THAT(story.frame_counts(),
              ElementsAre(Pair("audio", 3), Pair("frame", 2), Pair("physics", 2)));
  EXPECT_THAT(story.plot_lines(),
              ElementsAre("memory in bytes: 9223372036854775807", "real: 0.1", "float: 0.25"));
  EXPECT_THAT(story.message_lines(), ElementsAre("info ()sized", "info ()100%s",
                                                 "info ()deep +stack", "info (app info)build 7"));
}

TEST(Tracy, LocksRecordEachHoldAndAWaitIfTheyWereTaken) {
  EXPECT_THAT(
      tracy("locks").lock_lines(),
      ElementsAre("std::mutex global: hold", "nested: hold", "renamed: hold", "Busy busy: wait",
                  "Busy busy: hold", "Busy busy: hold", "Busy busy: wait shared",
                  "Busy busy: hold shared", "Busy busy: hold shared"));
  EXPECT_THAT(tracy("c_locks").lock_lines(),
              ElementsAre("queue: wait", "queue: hold", "jobs: failed", "jobs: hold",
                          "table: wait shared", "table: hold shared", "table: hold"));
}

TEST(Tracy, ThreadsShareALockAndConfigurePlotsAtOnce) {
  const Story story = tracy("threads");
  EXPECT_EQ(story.finished("work"), 2000);
  const Lines locks = story.lock_lines();
  EXPECT_EQ(std::ranges::count(locks, "std::mutex global: hold"), 2000);
  EXPECT_EQ(story.samples.size(), 2000);
  EXPECT_THAT(story.plot_lines(), testing::AllOf(testing::SizeIs(500), Each(HasSubstr("bytes"))));
}

TEST(Tracy, EachPoolHasItsOwnUsage) {
  for (const char* part : {"memory", "c_memory"}) {
    const Story story = tracy(part);
    Lines lines;
    for (const Allocation& block : story.allocations) {
      lines.push_back(fmt::format("{} {:+}", story.plots[raw(block.pool)].name, block.size_bytes));
      EXPECT_EQ(story.sites[raw(block.site)].name, part);
    }
    EXPECT_THAT(lines, ElementsAre("heap +100", "heap +20", "gpu +7", "gpu +2", "heap -100",
                                   "heap -20", "gpu -2"));
  }
}

TEST(Tracy, AFiberTakesItsZonesToAnotherThread) {
  const Story story = tracy("fibers");
  Lines lines = story.outline();
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const Track& track = story.tracks[raw(story.zones[at].track)];
    if (track.kind == TrackKind::kFiber) lines[at] += " in " + track.name;
  }
  EXPECT_THAT(lines, UnorderedElementsAre("scheduler", ".between", "moved in job 0",
                                          ".resumed in job 0", "other in job 1"));
}

TEST(Tracy, TheProgramKnowsWhetherItIsRecorded) {
  const auto recorded_output = [](const std::string& part) {
    const TempFolder folder;
    const Story story(
        {"sh", "-c", R"(exec "$0" "$1" >"$2")", program("tracy"), part, folder.file("out")});
    return read_file(folder.file("out"));
  };
  EXPECT_EQ(recorded_output("zones"), "1 0 1 1\n");
  EXPECT_EQ(recorded_output("c_zones"), "1 1\n");
  const RunResult alone = run({program("tracy")});
  EXPECT_EQ(alone.status, 0);
  EXPECT_EQ(alone.out, "0 0 0 1\n2000\n0 1\n");
}

TEST(Unreal, ScopesAreZonesOfTheirGroups) {
  const Story story({program("unreal")});
  EXPECT_THAT(story.outline(),
              ElementsAre("Step", ".Solve", ".Solve", "..Größe 水 🌊", ".STAT_Nameless",
                          "..STAT_Fast", "...FTask", "....Step", ".....native"));
  EXPECT_EQ(story.zones.at(1).site, story.zones.at(2).site);
  EXPECT_EQ(story.site_of(3).group, "Rigid bodies");
  EXPECT_EQ(story.site_of(3).function, "solve_elsewhere");
  EXPECT_EQ(story.site_of(5).group, "Quick");
  EXPECT_EQ(story.site_of(8).group, "Rigid bodies");
  ASSERT_THAT(story.groups, ElementsAre(Key("Checks"), Key("Quick"), Key("Rigid bodies")));
  EXPECT_EQ(story.groups.at("Rigid bodies").category, "Advanced");
}

TEST(Unreal, CountersAreClearedAndTheRestIsKept) {
  EXPECT_THAT(Story({program("unreal")}).plot_lines(),
              UnorderedElementsAre("Contacts: 11 1", "Speed: 0.5 1.5", "Bodies: 6 7",
                                   "Distance: 1.75 3.5", "Meshes in bytes: 200 400",
                                   "Cache in bytes: 1099511627776 1099511627776"));
}

TEST(Unreal, GroupsAreSwitchedByTheNamesOfStatCommands) {
  using enum record::GroupRule::Setting;
  const Story story({program("unreal")}, {.group_rules = {{kOn, "audit"}, {kOff, "Physics"}}});
  EXPECT_THAT(story.outline(), ElementsAre("Verify", ".STAT_Fast"));
}

#ifndef TICKLINE_SANITIZED
// That these were linked without the runtime is half of the test.
TEST(SwitchedOff, ProgramsRunAndRecordNothing) {
  for (const char* name : {"tracy_off", "tracy_disabled"})
    EXPECT_EQ(run({program(name)}).out, "0 0 0 0\n2000\n0 0\n") << name;
  for (const char* name : {"tracy_off", "tracy_disabled", "unreal_off", "unreal_disabled"})
    EXPECT_THAT(Story({program(name)}).tracks, IsEmpty()) << name;
}
#endif

#ifdef TICKLINE_CLANG
RunResult check_with_clang(Lines arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), {TICKLINE_CLANG, "-fsyntax-only", "-Wall", "-Wextra",
                                       "-Wshadow", "-Wpedantic", "-Wconversion", "-Wold-style-cast",
                                       "-Werror", "-I" + source_path("include/tickline/compat")});
  return run(arguments, {.input = input, .folder = source_path("tests/compat/programs")});
}

TEST(Clang, HasNoWarningWhateverIsSwitchedOn) {
  for (const Lines& switches : {Lines{"-DTRACY_ENABLE"}, Lines{"-DSTATS=0"},
                                Lines{"-DTRACY_ENABLE", "-DTRACY_FIBERS", "-DTICKLINE_DISABLE"}}) {
    for (Lines arguments : {Lines{"-std=c99", "tracy_c.c"}, Lines{"-xc++", "tracy_c.c"},
                            Lines{"-std=c++11", "tracy.cpp"},
                            Lines{"-std=c++17", "unreal.cpp", "unreal_other.cpp"}}) {
      arguments.insert(arguments.end(), switches.begin(), switches.end());
      const RunResult result = check_with_clang(arguments);
      EXPECT_EQ(result.status, 0) << testing::PrintToString(arguments) << result.err;
    }
  }
}

TEST(Clang, RefusesAZoneWhoseConstantNameCouldChange) {
  const auto check = [](const std::string& zone) {
    return check_with_clang({"-DTRACY_ENABLE", "-xc++", "-"},
                            "#include \"Tracy.hpp\"\nvoid f(const char* name) { " + zone + "; }\n");
  };
  EXPECT_THAT(check("ZoneScopedN(name)").err, HasSubstr("constant expression"));
  EXPECT_EQ(check("ZoneTransientN(zone, name, true)").err, "");
}
#endif

}  // namespace
}  // namespace tickline::test
