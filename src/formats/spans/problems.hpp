#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>

#include "model/sink.hpp"

namespace tickline::formats::spans {

// Counts bytes through all the files of an import, so it also tells spans apart.
using Position = std::int64_t;

enum class Problem : std::uint8_t {
  // The span is skipped.
  kBrokenSpan,
  kHugeSpan,
  kBadTraceId,
  kBadSpanId,
  kBadStart,
  // The span is kept, or the problem is not a span's.
  kBrokenJson,
  kStrayText,
  kOtherSignal,
  kRepairedText,
  kHugeAttributes,
  kBadEnd,
  kBadParentId,
  kBadEventTime,
  kNoService,
  kDuplicate,
  kIdClash,
  kCycle,
  kHugeTrace,
  kTooManyProcesses,
  kTooManyNames,
  kCount,
};

// Counts what was wrong, to give one warning for each cause.
class Problems {
 public:
  // Words a position, as in "byte 7 of a.json".
  using Locator = std::function<std::string(Position)>;

  void note(Problem problem, Position position) { count(problem, {1, position}); }
  void add(const Problems& others);
  bool has(Problem problem) const { return tallies_[static_cast<std::size_t>(problem)].count > 0; }

  void report(Sink& sink, const Locator& locate) const;
  // Describes the first problem that may have cost a span, or returns "".
  std::string first_loss(const Locator& locate) const;

 private:
  struct Tally {
    std::int64_t count = 0;
    Position first = INT64_MAX;
  };

  void count(Problem problem, const Tally& more);
  std::string message(std::size_t index, const Locator& locate) const;

  std::array<Tally, static_cast<std::size_t>(Problem::kCount)> tallies_;
};

}  // namespace tickline::formats::spans
