// Random schedules, and what is left of them when they are cut off or corrupt. MemorySink throws if
// the importer breaks its contract.

#include <gmock/gmock.h>

#include <algorithm>

#include "model/error.hpp"
#include "simulation.hpp"

namespace tickline::test {
namespace {

using enum formats::go::Type;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::array kVersions{22, 23, 25, 26};

TEST(GoOrder, FollowsCausesWhateverTheClocksSay) {
  check_property(150, [](Dice& dice, int size) {
    const bool is_skewed = dice.one_in(2);
    Simulation truth =
        simulate(dice, kVersions.at(dice.between(0, 3)), 3, 4 * size, is_skewed ? 500 : 0);
    const MemorySink sink = import_bytes(truth.bytes);
    ASSERT_TRUE(sink.complete) << sink.warnings.begin()->second.message;

    Simulation found;
    for (const ThreadSlice& slice : sink.thread_slices) {
      found.states[sink.tracks[raw(slice.track)].tid].emplace_back(slice.start_ns, slice.state);
    }
    for (const MemorySink::Zone& zone : sink.zones) {
      if (zone.label.empty()) continue;
      found.runs[sink.tracks[raw(zone.track)].name].push_back(
          zone.label.substr(0, zone.label.find(' ')));
    }
    EXPECT_EQ(found.runs, truth.runs);
    if (!is_skewed) {
      EXPECT_EQ(found.states, truth.states);
      return;
    }
    // A state that begins with the trace's last event has no length, and so no slice.
    for (const auto& [id, states] : truth.states) {
      const auto& seen = found.states[id];
      ASSERT_TRUE(seen.size() == states.size() || seen.size() + 1 == states.size()) << id;
      for (std::size_t i = 0; i < seen.size(); ++i) EXPECT_EQ(seen[i].second, states[i].second);
    }
  });
}

TEST(GoDamage, ACutKeepsExactlyTheWholeGenerations) {
  for (const int version : kVersions) {
    Dice dice(version);
    const Simulation whole = simulate(dice, version, 3, 40, 100);
    const std::vector<std::size_t>& ends = whole.generation_ends;
    MemorySink expected;
    for (std::size_t size = 5; size <= whole.bytes.size(); ++size) {
      const auto is_near = [&](std::size_t end) { return size + 40 > end && size < end + 40; };
      if (size % 5 != 0 && !is_near(0) && std::ranges::none_of(ends, is_near)) continue;
      SCOPED_TRACE(std::to_string(version) + " cut at " + std::to_string(size));
      const std::string_view bytes = std::string_view(whole.bytes).substr(0, size);
      if (size < ends[0]) {
        ASSERT_THAT(refusal_of(bytes), HasSubstr("the Go trace"));
        continue;
      }
      const MemorySink sink = import_bytes(bytes);
      const bool is_at_end = std::ranges::count(ends, size) > 0;
      ASSERT_EQ(sink.complete, is_at_end);
      ASSERT_EQ(sink.warnings.size(), is_at_end ? 0U : 1U);
      if (is_at_end) {
        ASSERT_GT(sink.thread_slices.size(), expected.thread_slices.size());
        expected = sink;
      }
      ASSERT_EQ(sink.thread_slices, expected.thread_slices);
      ASSERT_EQ(sink.pauses, expected.pauses);
      ASSERT_EQ(sink.zones.size(), expected.zones.size());
    }
  }
}

TEST(GoDamage, CorruptBytesNeverCostTheGenerationsBeforeThem) {
  int noticed = 0;
  check_property(600, [&](Dice& dice, int size) {
    Simulation whole = simulate(dice, kVersions.at(dice.between(0, 3)), 2, size, 100);
    const auto first_end = static_cast<std::int64_t>(whole.generation_ends[0]);
    const MemorySink first = import_bytes(whole.bytes.substr(0, first_end));
    // Before 1.26, the number in the next batch is all that ends a generation.
    const std::int64_t from = dice.one_in(3) ? 16 : first_end + 2;
    for (std::int64_t count = dice.between(1, 3); count > 0; --count) {
      whole.bytes[dice.between(from, std::ssize(whole.bytes) - 1)] =
          static_cast<char>(dice.between(0, dice.one_in(2) ? 52 : 255));
    }
    try {
      const MemorySink sink = import_bytes(whole.bytes);
      noticed += sink.complete ? 0 : 1;
      if (from > first_end && !sink.complete) {
        EXPECT_GE(sink.thread_slices.size(), first.thread_slices.size());
      }
    } catch (const Error& error) {
      EXPECT_LT(from, first_end) << error.what();
    }
  });
  EXPECT_GT(noticed, 200);
}

TEST(GoDamage, TheWarningNamesTheCause) {
  const std::vector<std::pair<std::string, std::function<void(GoTrace&)>>> cases{
      {"waits for another that never comes",
       [](auto& t) {
         t.at(30, kGoUnblock, {1, 1, 0});
       }},
      {"never created",
       [](auto& t) {
         t.at(30, kGoStatus, {2, 0, g_status::kWaiting});
       }},
      {"contradicts its past",
       [](auto& t) {
         t.at(30, kGoStatus, {1, 0, g_status::kWaiting});
       }},
      {"created twice",
       [](auto& t) {
         t.at(30, kGoCreate, {1, 0, 0});
       }},
      {"has no processor",
       [](auto& t) {
         t.on(2).at(30, kLog, {0, 0, 0, 0});
       }},
      {"ends that never began", [](auto& t) { t.at(30, kStwEnd); }},
      {"goes on that never began", [](auto& t) { t.at(30, kAssistActive, {1}); }},
      {"begins twice", [](auto& t) { t.at(30, kSweepBegin, {0}).at(31, kSweepBegin, {0}); }},
      {"another is open inside it",
       [](auto& t) {
         t.at(30, kRegionBegin, {0, "a", 0}).at(31, kRegionEnd, {0, "b", 0});
       }},
      {"used but not defined", [](auto& t) { t.at(30, kGoLabel, {5}); }},
      {"defined twice", [](auto& t) { t.batch("\4\5\1\1a\5\1\1b"); }},
      {"type is unknown",
       [](auto& t) {
         t.at(30, kGoSwitch, {1, 1});
       }},
      {"two frequencies", [](auto& t) { t.batch("\x08\1"); }},
      {"time is out of range", [](auto& t) { t.at(1ULL << 63, kHeapAlloc, {1}); }},
      {"GOMAXPROCS",
       [](auto& t) {
         t.at(30, kProcsChange, {1ULL << 40, 0});
       }},
      {"more than 64 bits", [](auto& t) { t.batch("\x25" + std::string(11, '\xff')); }},
      {"larger than 64 KiB", [](auto& t) { t.batch(std::string(65537, '\x0b')); }},
  };
  for (const auto& [cause, spoil] : cases) {
    SCOPED_TRACE(cause);
    GoTrace trace(22);
    spoil(trace.start(0).end_generation().start(20));
    const MemorySink sink = import_trace(trace);
    EXPECT_THAT(sink.warnings.at("damaged_trace").message,
                testing::AllOf(HasSubstr(cause), HasSubstr("first generation is kept")));
    EXPECT_THAT(states_of(sink, "1"), ElementsAre("running 0-3 on 0"));
    EXPECT_FALSE(sink.complete);
  }
}

TEST(GoDamage, AMissingGenerationOrTextAfterTheEndStopsIt) {
  const std::string first = GoTrace().start(0).end_generation().bytes();
  const std::string third = GoTrace(26, 3).start(20).end_generation().bytes();
  const auto warning_of = [](const std::string& bytes, const char* code) {
    return import_bytes(bytes).warnings.at(code).message;
  };
  const std::string place = " at byte " + std::to_string(first.size());
  EXPECT_THAT(warning_of(first + third.substr(16), "damaged_trace"),
              HasSubstr("a generation is out of order" + place));
  EXPECT_THAT(warning_of(first + "panic: oops", "damaged_trace"),
              HasSubstr("a batch does not start" + place));
  EXPECT_THAT(warning_of(first + "\1\2", "cut_off"),
              HasSubstr("trace is cut off: it ends at byte"));
}

TEST(GoVersions, OthersAreRefusedByName) {
  for (const auto& [version, text] : {std::pair{5, "Go 1.5, which is too old"},
                                      {11, "Go 1.11, which is too old"},
                                      {21, "Go 1.21, which is too old"},
                                      {24, "Go 1.24, which is unknown"},
                                      {27, "Go 1.27, which is too new"},
                                      {278, "Go 1.278, which is too new"}}) {
    EXPECT_THAT(refusal_of(GoTrace(version).start(0).end_generation().bytes()), HasSubstr(text));
  }
  EXPECT_THAT(refusal_of("go 1.22\n\nrequire example.com/x v1.0.0\n"),
              HasSubstr("its header is not one"));
  EXPECT_THAT(refusal_of(GoTrace().bytes()), HasSubstr("has no events"));
}

}  // namespace
}  // namespace tickline::test
