// The decoder of steps and fibers, on words that no orderly program writes.

#include <gmock/gmock.h>

#include "record/decode/thread_decoder.hpp"
#include "support/memory_sink.hpp"
#include "support/property.hpp"

namespace tickline::record {
namespace {

using test::Dice;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using Words = std::vector<std::uint64_t>;

constexpr std::uint32_t kSite = 2;

// One process, whose ticks are nanoseconds.
class Process {
 public:
  Process() {
    clock_.add_reading(0, 0);
    clock_.add_reading(1 << 30, 1 << 30);
    const TlDefinition site{.kind = kTlDefineSite, .name_bytes = 4};
    context.definitions.add(
        kSite, std::string(reinterpret_cast<const char*>(&site), sizeof site) + "site");
  }

  // Each call is a chunk.
  void decode(std::uint64_t thread, const Words& words) {
    const TlChunkOrigin origin{.thread = thread, .sequence = sequences_[thread]++};
    threads_.try_emplace(thread, records, steps_, origin, std::nullopt)
        .first->second.decode({.origin = origin, .starts_chunk = true}, words);
  }

  void finish() {
    for (auto& [serial, thread] : threads_) thread.close();
    records.cross_thread.finish(1 << 30);
    problems_.flush(sink);
  }

  test::MemorySink sink;

 private:
  TickConverter clock_;
  Problems problems_;
  ModuleCache modules_;

 public:
  ProcessContext context{sink, clock_, problems_, modules_, sink.add_process({"1", "app"})};
  ProcessRecords records{context};

 private:
  ThreadDecoder::Steps steps_{};
  std::map<std::uint64_t, ThreadDecoder> threads_;
  std::map<std::uint64_t, std::uint32_t> sequences_;
};

template <typename Record>
void append(Words& words, std::uint64_t ticks, std::uint32_t type, const Record& record) {
  words.push_back(ticks << 32 | tl_wire_record_header(type, sizeof record / 8));
  words.resize(words.size() + sizeof record / 8);
  std::memcpy(&words[words.size() - sizeof record / 8], &record, sizeof record);
}

TlStepRecord step(std::uint64_t trace, StepId id, int kind = kTlStepWork) {
  return {0, trace, id, 0, kTlTimeOfWord, kSite, static_cast<std::uint8_t>(kind)};
}

struct Signal {
  StepId id;
  std::uint64_t trace;
  std::uint64_t object;
  Nanos time_ns;
};

// The signals are in time order.
StepId obvious_cause(const Step& wait, const std::vector<Signal>& signals, const Words& objects,
                     bool takes_first) {
  StepId cause = 0;
  for (const Signal& signal : signals) {
    if (signal.trace != wait.trace.low || signal.time_ns > wait.end_ns ||
        std::ranges::count(objects, signal.object) == 0) {
      continue;
    }
    cause = signal.id;
    if (takes_first && signal.time_ns >= wait.start_ns) break;
  }
  return cause;
}

TEST(StepDecoding, TheOrderOfThreadsChangesNothing) {
  test::check_property(500, [](Dice& dice, int size) {
    Process process;
    std::array<Words, 3> threads;
    std::vector<Signal> signals;
    std::map<StepId, std::pair<Words, bool>> waits;
    std::map<StepId, Step> expected;
    std::vector<StepId> open;
    for (Nanos now_ns = 1; now_ns <= 3 * Nanos{size}; ++now_ns) {
      Words& words = threads[dice.between(0, 2)];
      const auto id = static_cast<StepId>(now_ns);
      const auto trace = static_cast<std::uint64_t>(dice.between(1, 2));
      const auto object = static_cast<std::uint64_t>(dice.between(1, 3));
      if (dice.one_in(3)) {
        append(words, now_ns, kTlRecordStep,
               TlSignalRecord{step(trace, id, int{kTlStepSignal} | kTlStepIsInstant), object});
        signals.push_back({id, trace, object, now_ns});
      } else if (open.empty() || dice.one_in(3)) {
        append(words, now_ns, kTlRecordStep, step(trace, id, kTlStepWait));
        expected[id] = {.trace = {0, trace}, .start_ns = now_ns, .finished = false};
        open.push_back(id);
      } else {
        std::swap(open[dice.between(0, std::ssize(open) - 1)], open.back());
        auto& [objects, takes_first] = waits[open.back()];
        objects.push_back(object);
        if (dice.one_in(3)) {
          append(words, now_ns, kTlRecordWaitedFor, TlWaitedForRecord{open.back(), object});
          continue;
        }
        takes_first = dice.one_in(2);
        append(words, now_ns, kTlRecordStepEnd,
               TlStepEndRecord{
                   open.back(), kTlTimeOfWord, object,
                   takes_first ? TL_IMPL_ENDED_BY_FIRST_SIGNAL : TL_IMPL_ENDED_BY_LAST_SIGNAL});
        Step& wait = expected[open.back()];
        wait.end_ns = now_ns;
        wait.finished = true;
        wait.cause = obvious_cause(wait, signals, objects, takes_first);
        open.pop_back();
      }
      if (!dice.one_in(10)) continue;
      const std::int64_t thread = dice.between(0, 2);
      process.decode(thread, std::exchange(threads[thread], {}));
      // Up to the first record that is still to come.
      Nanos settled_ns = now_ns + 1;
      for (const Words& rest : threads) {
        if (!rest.empty()) settled_ns = std::min(settled_ns, static_cast<Nanos>(rest[0] >> 32));
      }
      process.records.cross_thread.settle(settled_ns);
    }
    for (std::size_t thread = 0; thread < 3; ++thread) process.decode(thread, threads[thread]);
    process.finish();

    ASSERT_EQ(process.sink.steps.size(), signals.size() + expected.size());
    for (const Step& found : process.sink.steps) {
      if (found.kind != StepKind::kWait) continue;
      const Step& wait = expected.at(found.id);
      EXPECT_EQ(std::tuple(found.start_ns, found.finished, found.cause),
                std::tuple(wait.start_ns, wait.finished, wait.cause));
      EXPECT_EQ(found.end_ns, wait.finished ? wait.end_ns : 1 << 30);
    }
    EXPECT_THAT(process.sink.warnings, IsEmpty());
  });
}

TEST(StepDecoding, AnEndWithoutABeginIsCounted) {
  Process process;
  Words words;
  append(words, 1, kTlRecordStepEnd, TlStepEndRecord{7, kTlTimeOfWord});
  process.decode(1, words);
  process.finish();
  EXPECT_THAT(process.sink.steps, IsEmpty());
  EXPECT_THAT(process.sink.warnings, ElementsAre(Key("unmatched_step")));
}

TEST(StepDecoding, StepsThatNeverEndAreNotHeldForEver) {
  constexpr StepId kSteps = 500'000;
  Process process;
  Words words;
  for (StepId id = 1; id <= kSteps; ++id) append(words, id, kTlRecordStep, step(1, id));
  process.decode(1, words);
  EXPECT_GT(process.sink.steps.size(), kSteps / 4);
  process.finish();
  EXPECT_EQ(std::ranges::count(process.sink.steps, false, &Step::finished), kSteps);
  EXPECT_THAT(process.sink.warnings, ElementsAre(Key("too_many_open_steps")));
}

TEST(StepDecoding, ProbesKeepTheirTimes) {
  Process process;
  std::vector<ClockProbe> probes;
  process.context.on_clock_probe = [&](const ClockProbe& probe) { probes.push_back(probe); };
  Words words;
  append(words, 1, kTlRecordClockProbe, TlClockProbeRecord{1, 2, 30, 4000, 5000, 60});
  append(words, 2, kTlRecordClockProbe, TlClockProbeRecord{1, 2, 30, INT64_MAX, 5000, 60});
  process.decode(1, words);
  process.finish();
  EXPECT_THAT(probes, ElementsAre(ClockProbe{1, 2, 30, 4000, 5000, 60}));
  EXPECT_EQ(process.sink.skipped_events, 1);
}

TEST(FiberDecoding, AnEndAfterALostRunFinishesNoOlderZone) {
  for (const std::uint32_t next_run : {2, 3}) {
    Process process;
    Words early;
    Words late;
    append(early, 1, kTlRecordFiber, TlFiberRecord{9, kSite, 1, 0});
    early.push_back(std::uint64_t{2} << 32 | kSite << 2 | kTlClassBegin);
    append(late, 10, kTlRecordFiber, TlFiberRecord{9, kSite, next_run, 1});
    late.push_back(std::uint64_t{12} << 32 | 1 << 2 | kTlClassEnd);
    process.decode(2, late);
    process.decode(1, early);
    process.finish();
    EXPECT_EQ(process.sink.zones.at(0).finished, next_run == 2);
    EXPECT_EQ(process.sink.zones.at(0).duration_ns, next_run == 2 ? 10 : 0);
  }
}

// Mostly sound records, so that the decoder gets past its first checks.
void append_any(Dice& dice, Words& words) {
  const auto small = [&] { return static_cast<std::uint32_t>(dice.between(0, 5)); };
  const auto ticks = static_cast<std::uint64_t>(dice.between(0, 1000));
  const std::size_t first = words.size();
  const TlAttributeHeader attribute{static_cast<std::uint16_t>(small()), 0, 3, 5};
  struct WithAttribute {
    TlStepAttributeRecord record;
    TlAttributeHeader header;
    std::array<char, 16> texts;
  };
  switch (dice.between(0, 6)) {
    case 0:
      append(words, ticks, kTlRecordStep,
             TlSignalRecord{step(1, dice.between(1, 40), static_cast<int>(dice.between(0, 255))),
                            small()});
      break;
    case 1:
      append(words, ticks, kTlRecordStepEnd,
             TlStepEndRecord{small(), kTlTimeOfWord, small(), small()});
      break;
    case 2:
      append(words, ticks, kTlRecordStepAttribute, WithAttribute{{small(), 0, 4}, attribute, {}});
      break;
    case 3:
      append(words, ticks, dice.one_in(4) ? kTlRecordFiberEnd : kTlRecordFiber,
             TlFiberRecord{small(), small(), small(), small()});
      break;
    case 4:
      append(words, ticks, dice.between(25, 31), std::array{small(), small()});
      break;
    default:
      words.push_back(ticks << 32 |
                      (dice.one_in(3) ? 1 << 2 | kTlClassEnd : kSite << 2 | kTlClassBegin));
  }
  if (dice.one_in(10)) {
    words[dice.between(static_cast<std::int64_t>(first), std::ssize(words) - 1)] ^=
        std::uint64_t{1} << dice.between(0, 63);
  }
}

TEST(StepDecoding, NoWordsBreakTheContractOfTheSink) {
  test::check_property(1000, [](Dice& dice, int size) {
    Process process;
    for (int chunk = 0; chunk < size / 2; ++chunk) {
      Words words;
      while (!dice.one_in(6)) append_any(dice, words);
      ASSERT_NO_THROW(process.decode(dice.between(1, 3), words));
      if (dice.one_in(4)) process.records.cross_thread.settle(dice.between(0, 1000));
    }
    EXPECT_NO_THROW(process.finish());
  });
}

}  // namespace
}  // namespace tickline::record
