#include <gmock/gmock.h>

#include "record/kernel/task_table.hpp"
#include "record/symbols/module_cache.hpp"
#include "support/memory_sink.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using namespace record;

TEST(StateHistory, SlicesAgreeWithTheStateAtEachMomentHoweverTheyAreFlushed) {
  check_property(60, [](Dice& dice, int size) {
    MemorySink sink;
    const TrackId track = sink.add_track({.process = sink.add_process({})});
    StateHistory history;
    const Nanos from_ns = dice.between(0, 20);
    history.attach(track, from_ns);
    using State = std::optional<std::pair<ThreadState, std::uint32_t>>;
    std::vector<State> expected;  // For each nanosecond.
    const std::int64_t flush_chances = dice.one_in(2) ? 5 : 100'000;
    std::uint32_t core = 0;
    for (int step = 0; step < size * 50; ++step) {
      std::optional state = dice.one_in(2) ? ThreadState::kSleeping : ThreadState::kPreempted;
      if (step % 2 == 0) {
        state = ThreadState::kRunning;
        core = dice.between(0, 3);
      }
      if (dice.one_in(10)) state.reset();
      history.add({std::ssize(expected), state, core}, sink);
      expected.insert(expected.end(), dice.between(0, 4), state ? State({*state, core}) : State());
      if (dice.one_in(flush_chances)) history.flush(dice.between(0, std::ssize(expected)), sink);
    }
    history.flush(std::ssize(expected), sink);

    std::vector<State> found(expected.size());
    for (const ThreadSlice& slice : sink.thread_slices) {
      for (Nanos at = slice.start_ns; at < slice.end_ns; ++at)
        found.at(at) = {slice.state, slice.core};
    }
    std::fill_n(expected.begin(), std::min<Nanos>(from_ns, std::ssize(expected)), State());
    EXPECT_EQ(found, expected);
  });
}

TEST(StateHistory, AStateThatCannotHaveLedToTheNextIsUnknown) {
  MemorySink sink;
  const TrackId track = sink.add_track({.process = sink.add_process({})});
  StateHistory history;
  history.attach(track, 0);
  history.add({10, ThreadState::kRunning, 0}, sink);
  history.add({20, ThreadState::kRunning, 1}, sink);
  history.add({30, ThreadState::kSleeping, 2}, sink);
  history.flush(40, sink);
  EXPECT_THAT(sink.thread_slices,
              testing::ElementsAre(ThreadSlice{track, ThreadState::kSleeping, 30, 40, 2}));
}

TEST(TaskTable, TellsTheOwnersOfOneIdApartByTimeAndForgetsTheOld) {
  MemorySink sink;
  TaskTable tasks(sink);
  tasks.exec({.time_ns = 1, .pid = 5, .tid = 5}, "game");
  tasks.fork({.time_ns = 10, .pid = 5, .tid = 6}, {5});
  tasks.end(*tasks.find(6, 20), 20);
  EXPECT_EQ(tasks.current({.time_ns = 21, .pid = 5, .tid = 6}), nullptr);
  tasks.fork({.time_ns = 30, .pid = 6, .tid = 6}, {5});
  EXPECT_EQ(tasks.find(6, 9), nullptr);
  EXPECT_EQ(tasks.find(6, 15)->image, tasks.find(5, 15)->image);
  EXPECT_EQ(tasks.find(6, 35)->image->pid, 6U);
  tasks.forget_ended(3'600'000'000'000);
  EXPECT_EQ(tasks.find(6, 15), nullptr);
  EXPECT_NE(tasks.find(6, 35), nullptr);
}

TEST(AddressSpace, AgreesWithAnEntryForEachAddress) {
  check_property(100, [](Dice& dice, int size) {
    ModuleCache modules;
    AddressSpace space;
    std::vector<AddressSpace::Place> expected(128);
    for (int step = 0; step < size / 4; ++step) {
      const std::uint64_t start = dice.between(0, 100);
      const std::uint64_t end = start + dice.between(0, 27);
      const std::uint64_t offset = dice.between(0, 1000);
      const std::shared_ptr<Module> module = modules.get({.path = std::to_string(step)});
      space.map(start, {end, offset, module});
      for (std::uint64_t at = start; at < end; ++at)
        expected[at] = {module.get(), offset + at - start};
    }
    for (std::uint64_t at = 0; at < expected.size(); ++at) {
      ASSERT_EQ(space.find(at).module, expected[at].module);
      ASSERT_EQ(space.find(at).file_offset, expected[at].file_offset);
    }
  });
}

}  // namespace
}  // namespace tickline::test
