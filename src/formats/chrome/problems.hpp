#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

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

// A problem in the words of another format. It is a constant: Problems keeps its address.
struct Cause {
  std::string_view code;
  std::string_view text;
  bool skips_event = false;
};

// Counts what was wrong with a file, to give one warning for each cause.
class Problems {
 public:
  // `phase` goes with kUnsupportedPhase.
  void note(Problem problem, std::int64_t position, char phase = '\0');
  void note(const Cause& cause, std::int64_t position);
  // Adds their counts of each Problem.
  void add(const Problems& others);
  void reword(Problem problem, const Cause& cause) { rewordings_[problem] = &cause; }

  void report(Sink& sink, std::string_view file_name) const;
  // Describes the first event of the file that was skipped, or returns "".
  std::string first_skipped() const;

 private:
  struct Tally {
    std::int64_t count = 0;
    std::int64_t first_position = INT64_MAX;
  };
  struct Finding {
    std::string code;
    std::string text;  // It ends with the first position.
    bool skips_event;
    Tally tally;
  };

  std::vector<Finding> findings() const;

  std::map<std::pair<Problem, char>, Tally> tallies_;
  std::map<const Cause*, Tally> cause_tallies_;
  std::map<Problem, const Cause*> rewordings_;
};

}  // namespace tickline::formats::chrome
