#include "fuzz/sample_program.hpp"

#include <array>
#include <bit>

#include "tickline/cycles.h"
#include "tickline/resources.h"
#include "tickline/stats.h"
#include "wire/segment.h"
#include "wire/step_records.h"
#include "wire/trigger_records.h"

namespace tickline::fuzz {
namespace {

using Words = std::vector<std::uint64_t>;

constexpr std::uint32_t id_at(std::uint32_t position) {
  return kTlFirstDefinition + position * kSampleDefinitionUnits;
}

constexpr std::uint32_t kGroup = id_at(0), kSite = id_at(1), kPause = id_at(2), kFormat = id_at(3),
                        kThreadName = id_at(4), kFrames = id_at(5), kPlot = id_at(6),
                        kBytes = id_at(7), kTime = id_at(8), kLock = id_at(9), kPool = id_at(10),
                        kQueue = id_at(11), kModule = id_at(12), kFunction = id_at(13);
constexpr std::int64_t kNow = kTlTimeOfWord;

struct Chunk {
  Chunk& word(std::uint32_t header) {
    words.push_back((ticks += 100) << 32 | header);
    return *this;
  }
  Chunk& begin(std::uint32_t site) { return word(site << kTlClassBits | kTlClassBegin); }
  Chunk& end(std::uint32_t level) { return word(level << kTlClassBits | kTlClassEnd); }

  template <typename Record>
  Chunk& add(TlRecordType type, const Record& record, const Words& tail = {}) {
    const auto fixed = std::bit_cast<std::array<std::uint64_t, sizeof record / 8>>(record);
    word(tl_wire_record_header(type, fixed.size() + tail.size()));
    words.insert(words.end(), fixed.begin(), fixed.end());
    words.insert(words.end(), tail.begin(), tail.end());
    return *this;
  }
  Chunk& print(TlRecordType type) {
    return add(type, TlFormattedRecord{kFormat, 1},
               {7, 2, 'h' | 'i' << 8, 6, std::bit_cast<std::uint64_t>(1.5), 4, 0x20ac});
  }

  Words words;
  std::uint64_t ticks = 0;
};

Words zones() {
  Chunk chunk;
  chunk.add(kTlRecordThreadName, TlThreadNameRecord{kThreadName}).begin(kSite).begin(kPause).end(2);
  chunk.add(kTlRecordFilteredBegin, TlLimitRecord{kSite, 0, 500}).print(kTlRecordSublabel);
  chunk.begin(kFunction).end(3).end(2).add(kTlRecordResync, TlResyncRecord{1, 3}).end(3).end(1);
  chunk.add(kTlRecordExplicitZone, TlExplicitZoneRecord{kSite, 0, 10, 90});
  return chunk.add(kTlRecordExplicitZone, TlExplicitZoneRecord{kSite, 0, 50, 70}).words;
}

Words texts() {
  Chunk chunk;
  chunk.print(kTlRecordLabelledBegin).print(kTlRecordLabel);
  chunk.add(kTlRecordStack, TlStackRecord{0, 1}, {kModule, 0x1234}).end(1);
  chunk.add(kTlRecordStack, TlStackRecord{1, 1}, {0, 0x1234}).print(kTlRecordMessage);
  chunk.print(kTlRecordWarning).add(kTlRecordMarker, TlMarkerRecord{kSite, 0, kNow});
  return chunk.add(kTlRecordTrigger, TlTriggerRecord{kTlTriggerFrame, 1, kNow, 9, 5}, {'x'}).words;
}

Words frames() {
  Chunk chunk;
  chunk.add(kTlRecordFrameBudget, TlLimitRecord{kFrames, 0, 1000});
  for (std::uint64_t ordinal = 0; ordinal < 2; ++ordinal) {
    chunk.add(kTlRecordFrame, TlFrameRecord{kFrames, kTlFrameBoundary, ordinal, kNow});
    chunk.add(kTlRecordPlot, TlPlotRecord{kPlot, 0, 5, kNow});
    chunk.add(kTlRecordStat, TlStatRecord{ordinal == 0 ? kBytes : kTime, kFrames, ordinal, {3}});
  }
  return chunk.add(kTlRecordFrame, TlFrameRecord{kFrames, kTlFrameEnd, 1, kNow}).words;
}

Words locks_and_gaps() {
  Chunk chunk;
  chunk.add(kTlRecordLockFilter, TlLimitRecord{kLock, 0, 1});
  for (const std::uint32_t step : {TL_IMPL_LOCK_WAIT, TL_IMPL_LOCK_ACQUIRED, TL_IMPL_LOCK_RELEASED})
    chunk.add(kTlRecordLock, TlLockRecord{kLock, step, 64});
  chunk.add(kTlRecordLockHold, TlLockHoldRecord{kLock, 1, 64, 150});
  chunk.add(kTlRecordDrops, TlDropsRecord{kTlDropOverflow, 5, 200, 300});
  return chunk.add(kTlRecordPause, TlPauseRecord{400}).add(kTlRecordBase, TlBaseRecord{9}).words;
}

Words resources() {
  Chunk chunk;
  for (const std::uint32_t site : {kSite, 0U}) {
    chunk.add(kTlRecordSpan, TlSpanRecord{site, 0, 7, kNow});
    chunk.add(kTlRecordMemory, TlMemoryRecord{kPool, site, 64, 100});
  }
  chunk.add(kTlRecordCalibration, TlCalibrationRecord{kQueue, 0, 5, 500, 1.5});
  chunk.add(kTlRecordGpuZone, TlGpuZoneRecord{kQueue, kSite, 10, 50});
  return chunk.add(kTlRecordGpuZone, TlGpuZoneRecord{kQueue, kSite, 20, 60}).words;
}

Words cycles() {
  Chunk chunk;
  for (const std::uint32_t step : {TL_IMPL_LOOP_LATENCY, TL_IMPL_LOOP_WAKE, TL_IMPL_LOOP_END,
                                   TL_IMPL_LOOP_WAKE_FOR_FRAMES, TL_IMPL_LOOP_STATE})
    chunk.add(kTlRecordLoop, TlLoopRecord{kSite, step, 1, kNow, 2, 48000});
  return chunk.words;
}

Words steps() {
  const auto header =
      std::bit_cast<Words::value_type>(std::array<std::uint16_t, 4>{TL_IMPL_VALUE_TEXT, 0, 1, 1});
  const Words attribute{header, 0, 'k', 'v'};
  Chunk chunk;
  chunk.add(kTlRecordStep, TlStepRecord{0, 1, 1, 0, kNow, kSite, kTlStepAction, 0, 4}, attribute);
  chunk.add(kTlRecordStep, TlStepRecord{0, 1, 2, 1, kNow, kSite, kTlStepWait});
  chunk.add(kTlRecordWaitedFor, TlWaitedForRecord{2, 8});
  chunk.add(kTlRecordStep, TlStepRecord{0, 1, 3, 1, kNow, kSite, kTlStepIsInstant + 4}, {8});
  chunk.add(kTlRecordStepAttribute, TlStepAttributeRecord{2, 1, 4}, attribute);
  return chunk.add(kTlRecordStepEnd, TlStepEndRecord{2, kNow, 9, TL_IMPL_ENDED_BY_LAST_SIGNAL})
      .words;
}

Words fibers_and_probes() {
  Chunk chunk;
  chunk.add(kTlRecordFiber, TlFiberRecord{1, kSite, 0, 0}).begin(kSite);
  chunk.add(kTlRecordFiber, TlFiberRecord{}).add(kTlRecordFiber, TlFiberRecord{1, kSite, 1, 1});
  chunk.end(1).add(kTlRecordFiberEnd, TlFiberRecord{1, kSite, 2, 0});
  for (const std::int64_t sent_ns : {100LL, 5'000'000'000LL, 90'000'000'000LL}) {
    chunk.add(kTlRecordClockProbe,
              TlClockProbeRecord{1, 2, sent_ns, sent_ns + 50, sent_ns + 60, sent_ns + 30});
  }
  return chunk.words;
}

}  // namespace

std::vector<SampleDefinition> sample_definitions() {
  return {
      {kGroup, {.kind = kTlDefineGroup}, "game"},
      {kSite, {.number = 12, .kind = kTlDefineSite, .group = kGroup}, "(a)b"},
      {kPause,
       {.kind = kTlDefineSite, .traits = TL_IMPL_TRAIT_PAUSE | int{TL_TRAIT_PLOTTED}},
       "gc"},
      {kFormat, {.place = kSite, .kind = kTlDefineFormat}, "(%d)%-4s %*.2f %ls"},
      {kThreadName, {.kind = kTlDefineThreadName}, "worker"},
      {kFrames, {.kind = kTlDefineFrameSet}, "frame"},
      {kPlot, {.number = TL_UNIT_TICKS, .kind = kTlDefinePlot}, "plot"},
      {kBytes, {.number = TL_KIND_MEMORY, .kind = kTlDefineStat}, "bytes"},
      {kTime, {.number = TL_KIND_TIME, .kind = kTlDefineStat, .group = kGroup}, "time"},
      {kLock, {.kind = kTlDefineLock}, "lock"},
      {kPool, {.kind = kTlDefinePool}, "pool"},
      {kQueue, {.kind = kTlDefineQueue}, "gpu"},
      {kModule, {.kind = kTlDefineModule}, "game.so"},
      {kFunction,
       {.place = kModule, .kind = kTlDefineFunction, .traits = TL_IMPL_TRAIT_AT_ADDRESS},
       ""},
  };
}

std::uint32_t sample_group_switch() {
  return kGroup << kTlGroupBits | kTlGroupIsOn;
}

std::vector<Words> sample_chunks() {
  return {zones(),     texts(),  frames(), locks_and_gaps(),
          resources(), cycles(), steps(),  fibers_and_probes()};
}

}  // namespace tickline::fuzz
