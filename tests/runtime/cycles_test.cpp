// What periodic loops put in a capture.

#include <fmt/format.h>

#include "model/words.hpp"
#include "runtime/recording.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::Key;

// A line for each loop. A cycle is its period, after "*" if it is cold and before "." if it ended.
std::vector<std::string> stories(const MemorySink& sink) {
  std::vector<std::string> lines;
  lines.reserve(sink.loops.size());
  for (const Loop& loop : sink.loops) lines.push_back(sink.sites[raw(loop.site)].name + ":");
  std::vector<LoopEvent> events = sink.loop_events;
  std::ranges::stable_sort(events, {}, &LoopEvent::start_ns);
  for (const LoopEvent& event : events) {
    lines[raw(event.loop)] += event.step == LoopStep::kCycle
                                  ? fmt::format(" {}{}{}", event.is_cold ? "*" : "", event.value_ns,
                                                event.has_end ? "." : "")
                                  : fmt::format(" {}={}", step_name(event.step), event.value_ns);
  }
  return lines;
}

class EveryCycle : public testing::TestWithParam<const char*> {
 protected:
  const Recording recording_{{program(GetParam())}};
};
INSTANTIATE_TEST_SUITE_P(Languages, EveryCycle,
                         testing::Values("every_cycle_c", "every_cycle_cpp"));

TEST_P(EveryCycle, KeepsLoopsApartBySiteAndInstanceAcrossThreads) {
  EXPECT_THAT(
      stories(recording_),
      ElementsAre(
          "twice: *1000 1000", "twice: *2000 2000",
          "effect: latency=12 *4000000. 4000000. underrun=0 4000000. *0. *4000000. *4000000.",
          "effect: *10000000. 10000000.", "timed: *100. 100.", "bound: *5. latency=7 underrun=0 *0",
          "bound at: *5.", "silent: underrun=0"));
  EXPECT_THAT(recording_.warnings, ElementsAre(Key("bad_explicit_time")));
}

TEST_P(EveryCycle, KeepsTimesAndBlockSizesAndPlotsTheIntervals) {
  const auto first_of = [&](std::uint32_t loop) {
    return *std::ranges::find(recording_.loop_events, LoopId{loop}, &LoopEvent::loop);
  };
  EXPECT_EQ(std::pair(first_of(3).frame_count, first_of(3).sample_rate_hz),
            std::pair(441U, 44100U));
  EXPECT_EQ(std::pair(first_of(4).start_ns, first_of(4).end_ns), std::pair(Nanos{100}, Nanos{130}));
  const PlotId plot = recording_.loops.at(4).intervals.value();
  EXPECT_EQ(recording_.plots[raw(plot)].name, "timed (wake-ups)");
  ASSERT_EQ(std::ranges::count(recording_.samples, plot, &MemorySink::Sample::plot), 1);
  EXPECT_EQ(std::ranges::find(recording_.samples, plot, &MemorySink::Sample::plot)->value,
            Number(Nanos{100}));
}

TEST(Cycles, ADisabledBuildLeavesNoText) {
  EXPECT_NE(read_file(program("every_cycle_c")).find("(audio)effect"), std::string::npos);
  EXPECT_EQ(read_file(program("every_cycle_disabled")).find("(audio)effect"), std::string::npos);
  EXPECT_EQ(run({program("every_cycle_disabled")}).status, 0);
}

}  // namespace
}  // namespace tickline::test
