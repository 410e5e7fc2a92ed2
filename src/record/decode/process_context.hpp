#pragma once

#include <array>
#include <unordered_map>

#include "record/decode/definition_table.hpp"
#include "record/decode/frame_matcher.hpp"
#include "record/decode/tick_converter.hpp"
#include "wire/records.h"

namespace tickline::record {

// No true count of events comes near this, and sums of such counts cannot overflow.
inline constexpr std::uint64_t kMaxBelievableCount = std::uint64_t{1} << 44;

inline GapReason gap_reason(std::uint64_t drop_reason) {
  return drop_reason == kTlDropSignal ? GapReason::kSignal : GapReason::kOverflow;
}

// What the decoders of one process's threads share.
struct ProcessContext {
  Sink& sink;
  const TickConverter& clock;
  Problems& problems;
  ProcessId process;
  std::uint64_t main_tid;
  DefinitionTable definitions{sink, process, problems};
  std::unordered_map<FrameSetId, FrameMatcher> frames;
  std::array<std::uint64_t, kTlDropReasons> told_drops{};
  // Space for formatting.
  std::string path;
  std::string text;
};

}  // namespace tickline::record
