#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "model/sink.hpp"

namespace tickline::formats::chrome {

enum class Problem : std::uint8_t {
  // The event is skipped.
  kBrokenJson,
  kHugeEvent,
  kNoPhase,
  kUnsupportedPhase,
  kBadTime,
  kBadDuration,
  kNoId,
  kBadThread,
  kEmptyCounter,
  kEndWithoutBegin,
  kSpanEndWithoutBegin,
  kFlowOutsideZone,
  kUnmatchedFlow,
  kTooManyOpenFlows,
  kTooManyOpenZones,
  kTooManyTracks,
  // The event is kept, or the problem is not an event's.
  kRepairedText,
  kLongText,
  kHugeArgs,
  kTooManyNames,
  kBadCounterValue,
  kOverlap,
  kTooManyOverlaps,
  kTooManyOpenSpans,
  kUnmatchedBinding,
  kIgnoredSection,
  kTrailingText,
};

// Counts what was wrong with a file, to give one warning for each cause.
class Problems {
 public:
  // `phase` goes with kUnsupportedPhase.
  void note(Problem problem, std::int64_t position, char phase = '\0');
  void add(const Problems& others);

  void report(Sink& sink, std::string_view file_name) const;
  // Describes the first event of the file that was skipped, or returns "".
  std::string first_skipped() const;

 private:
  struct Tally {
    std::int64_t count = 0;
    std::int64_t first_position = INT64_MAX;
  };

  std::map<std::pair<Problem, char>, Tally> tallies_;
};

}  // namespace tickline::formats::chrome
