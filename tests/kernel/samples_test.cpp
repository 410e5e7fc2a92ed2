#include <filesystem>
#include <regex>
#include <set>

#include "kernel/perf_test.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using Samples = PerfTest;

// Each planted function runs for 100 ms. A virtual machine's timers can miss some of that.
constexpr Nanos kMostOfItNs = 50'000'000;
constexpr const char* kHot = R"(planted::caller\(\);planted::hot\(\);$)";

struct Sampled : Recording {
  explicit Sampled(std::vector<std::string> command, std::int64_t rate_hz = 1000)
      : Recording(std::move(command), {.kernel = {.sample_rate_hz = rate_hz}}) {}

  // Outermost first, each with a semicolon after it.
  std::string text_of(const StackSample& sample) const {
    std::string text;
    for (const SymbolId symbol : call_stacks.at(raw(sample.stack)))
      text += symbols.at(raw(symbol)).function + ";";
    return text;
  }

  std::vector<StackSample> matching(const std::string& pattern) const {
    const std::regex expression(pattern);
    std::vector<StackSample> found;
    for (const StackSample& sample : stack_samples) {
      if (std::regex_search(text_of(sample), expression)) found.push_back(sample);
    }
    return found;
  }

  Nanos cpu_ns_in(const std::string& pattern) const {
    Nanos sum_ns = 0;
    for (const StackSample& sample : matching(pattern)) sum_ns += sample.cpu_ns;
    return sum_ns;
  }

  Symbol symbol_named(const std::string& function) const {
    for (const Symbol& symbol : symbols) {
      if (symbol.function == function) return symbol;
    }
    return {};
  }
};

TEST_F(Samples, FindTheHotFunctionAndItsCallersWithoutFramePointers) {
  const Sampled recording({program("sampled"), "hot"});
  EXPECT_GT(recording.cpu_ns_in(std::string("^_start;.*;main;.*") + kHot), kMostOfItNs);
  EXPECT_THAT(recording.matching("unknown.*planted::hot"), IsEmpty());
  EXPECT_THAT(recording.warnings, IsEmpty());
  ASSERT_EQ(recording.processes.size(), 1U);
  EXPECT_EQ(recording.processes[0].name, "sampled");
  ASSERT_EQ(recording.tracks.size(), 1U);
  EXPECT_EQ(recording.tracks[0].name, "sampled");
  EXPECT_THAT(recording.thread_slices, testing::Not(IsEmpty()));

  const Symbol hot = recording.symbol_named("planted::hot()");
  EXPECT_EQ(hot.module, "sampled");
  EXPECT_THAT(hot.file, testing::EndsWith("sampled.cpp"));
  const std::string source = read_file(source_path("tests/kernel/programs/sampled.cpp"));
  const std::string before = source.substr(0, source.find("void hot()"));
  EXPECT_EQ(hot.line, std::count(before.begin(), before.end(), '\n') + 1);
}

TEST_F(Samples, StandForTheirPeriod) {
  const Sampled recording({program("sampled"), "hot"}, 250);
  EXPECT_GT(recording.cpu_ns_in(kHot), kMostOfItNs);
  for (const StackSample& sample : recording.stack_samples)
    EXPECT_EQ(sample.cpu_ns, sample.page_faults == 0 ? 4'000'000 : 0);
}

TEST_F(Samples, UnwindThroughLibcSignalHandlersAndTheVdso) {
  EXPECT_GT(Sampled({program("sampled"), "sorts"})
                .cpu_ns_in(std::string(R"(sorts\(\);.*qsort.*)") + kHot),
            kMostOfItNs);
  EXPECT_GT(Sampled({program("sampled"), "raises"})
                .cpu_ns_in(std::string(R"(main;.*raises\(\);.*)") + kHot),
            kMostOfItNs);
  const Sampled clock({program("sampled"), "reads_the_clock"});
  EXPECT_THAT(
      clock.matching(R"(main;.*reads_the_clock\(\);.*clock_gettime;.*(vdso|clock_gettime))"),
      testing::Not(IsEmpty()));
}

TEST_F(Samples, SayWhereAStackIsCut) {
  const Sampled recording({program("sampled"), "large_frame"});
  EXPECT_GT(
      recording.cpu_ns_in(std::string(R"(^\(unknown callers\);planted::large_frame\(\);)") + kHot),
      kMostOfItNs);
}

TEST_F(Samples, FollowFramePointersWhereThereAreNoTablesAlsoPastTheCopy) {
  const Sampled recording({program("sampled_by_pointers"), "large_frame"});
  EXPECT_GT(recording.cpu_ns_in(
                std::string(R"(main;.*above_large_frame\(\);planted::large_frame\(\);)") + kHot),
            kMostOfItNs);
}

TEST_F(Samples, CountPageFaultsWhereTheyHappen) {
  const Sampled recording({program("sampled"), "touches_pages"});
  std::int64_t faults = 0;
  for (const StackSample& sample : recording.matching(R"(main;.*touches_pages\(\);$)"))
    faults += sample.page_faults;
  // Each core that it ran on may keep back less than one sample's worth.
  EXPECT_NEAR(faults, 12'800, 640);
}

TEST_F(Samples, CoverThreadsForksAndExecs) {
  const Sampled recording({"sh", "-c", "exec $0 threads_and_a_child", program("sampled")});
  std::set<TrackId> tracks;
  for (const StackSample& sample : recording.matching(kHot)) tracks.insert(sample.track);
  std::vector<std::string> names;
  std::set<ProcessId> processes;
  for (const TrackId id : tracks) {
    const Track& track = recording.tracks.at(raw(id));
    names.push_back(recording.processes.at(raw(track.process)).name + "/" + track.name);
    processes.insert(track.process);
  }
  EXPECT_THAT(names, UnorderedElementsAre("sampled/sampled", "sampled/sampled", "sampled/helper"));
  EXPECT_EQ(processes.size(), 2U);
}

TEST_F(Samples, TellAPluginFromTheOneThatHadItsAddress) {
  const Sampled recording({program("sampled"), "plugins"});
  EXPECT_GT(recording.cpu_ns_in(R"(plugins\(\);first_loop;$)"), kMostOfItNs);
  ASSERT_GT(recording.cpu_ns_in(R"(plugins\(\);second_loop;$)"), kMostOfItNs);
  EXPECT_LT(recording.matching("first_loop").back().time_ns,
            recording.matching("second_loop").front().time_ns);
}

TEST_F(Samples, ShareTheTrackOfAThreadWhoseFirstZoneComesLate) {
  const Sampled recording({program("sampled_with_zones"), "late_zone"});
  ASSERT_EQ(recording.processes.size(), 1U);
  ASSERT_EQ(recording.zones.size(), 1U);
  const MemorySink::Zone& zone = recording.zones[0];
  EXPECT_EQ(recording.tracks.at(raw(zone.track)).name, "late");
  std::set<bool> were_before_the_zone;
  for (const StackSample& sample : recording.matching(kHot)) {
    EXPECT_EQ(sample.track, zone.track);
    were_before_the_zone.insert(sample.time_ns < zone.start_ns);
  }
  EXPECT_EQ(were_before_the_zone.size(), 2U);
  // Its states reach back before its first sample.
  const auto first_slice =
      std::ranges::find(recording.thread_slices, zone.track, &ThreadSlice::track);
  const auto first_sample =
      std::ranges::find(recording.stack_samples, zone.track, &StackSample::track);
  ASSERT_NE(first_slice, recording.thread_slices.end());
  EXPECT_TRUE(first_sample == recording.stack_samples.begin() ||
              first_slice->start_ns < first_sample->time_ns);
}

TEST_F(Samples, NameAStrippedFunctionByItsStartOrFromItsDebugFile) {
  const TempFolder folder;
  const std::string copy = folder.file("bare");
  const std::string debug_file = folder.file("bare.debug");
  ASSERT_EQ(run({"objcopy", "--only-keep-debug", program("sampled"), debug_file}).status, 0);
  ASSERT_EQ(
      run({"objcopy", "--strip-all", "--add-gnu-debuglink=" + debug_file, program("sampled"), copy})
          .status,
      0);
  const Sampled with_debug_file({copy, "hot"});
  EXPECT_GT(with_debug_file.cpu_ns_in(kHot), kMostOfItNs);
  EXPECT_THAT(with_debug_file.symbol_named("planted::hot()").file, HasSubstr("sampled.cpp"));

  // The debug file of another build must not be believed.
  std::filesystem::copy_file(program("sampled_by_pointers"), debug_file,
                             std::filesystem::copy_options::overwrite_existing);
  std::smatch start;
  const std::string listing = run({"nm", program("sampled")}).out;
  ASSERT_TRUE(std::regex_search(listing, start, std::regex("0*([0-9a-f]+) T _ZN7planted3hotEv")));
  EXPECT_GT(Sampled({copy, "hot"}).cpu_ns_in(R"(bare\+0x\w+;bare\+0x)" + start.str(1) + ";$"),
            kMostOfItNs);
}

TEST(ZoneStack, HasALineForEachFunctionAlsoAnInlinedOne) {
  const Recording recording({program("sampled_with_zones"), "zone_with_stack"});
  const auto text = std::get<std::string>(recording.zones.at(0).attributes.at("stack"));
  const std::string line = std::to_string(std::get<std::int64_t>(recording.samples.at(0).value));
  EXPECT_THAT(
      text, ContainsRegex("^[a-z:]*inlined[()]* \\([^\n]*sampled.cpp:" + line +
                          "\\)\nplanted::zone_with_stack\\(\\) \\([^\n]*sampled.cpp:[0-9]+\\)\n"));
  EXPECT_THAT(text, ContainsRegex("\n_start \\(sampled_with_zones\\+0x[0-9a-f]+\\)$"));
}

}  // namespace
}  // namespace tickline::test
