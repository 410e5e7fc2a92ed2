#pragma once

#include <array>
#include <cstdint>

#include "model/sink.hpp"

namespace tickline::record {

enum class Problem : std::uint8_t {
  kDamage,
  kUnknownRecord,
  kUnmatchedEnd,
  kTooManyNames,
  kCutText,
  kUnknownConversion,
  kBadTime,
  kTooManyLanes,
  kNoZone,
  kUnmatchedLock,
  kUnmatchedSpan,
  kUnmatchedFree,
  kMissedFree,
  kUncalibrated,
  kStatsWithoutFrames,
  kTooManyLoops,
  kUnmatchedStep,
  kTooManySteps,
  kTooManyStepNames,
  kTooManyAttributes,
  kTooManyFibers,
  kBeganEarlier,
  kTooManySpans,
  kTooManyBlocks,
  kCount,
};

// Counts what the decoder could not take as it was meant, to report it as warnings.
class Problems {
 public:
  void add(Problem problem, std::int64_t count = 1) { counts_[raw(problem)] += count; }
  void flush(Sink& sink);

 private:
  std::array<std::int64_t, raw(Problem::kCount)> counts_{};
};

}  // namespace tickline::record
