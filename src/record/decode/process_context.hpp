#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <memory>
#include <unordered_map>

#include "record/decode/definition_table.hpp"
#include "record/decode/frame_matcher.hpp"
#include "record/decode/tick_converter.hpp"
#include "record/symbols/module_cache.hpp"
#include "wire/records.h"

namespace tickline::record {

// No true count of events comes near this, and sums of such counts cannot overflow.
inline constexpr std::uint64_t kMaxBelievableCount = std::uint64_t{1} << 44;

inline bool is_in_range(std::int64_t time_ns) {
  return time_ns >= -kMaxTime && time_ns <= kMaxTime;
}

// The nearest time within the range; 0 for what is not a number.
inline Nanos round_to_ns(double time_ns) {
  constexpr auto kLimit = static_cast<double>(kMaxTime) / 2;
  return std::isnan(time_ns) ? 0 : std::llround(std::clamp(time_ns, -kLimit, kLimit));
}

// Nothing if the payload is too short.
template <typename Record>
std::optional<Record> read_record(std::span<const std::uint64_t> payload) {
  if (payload.size_bytes() < sizeof(Record)) return std::nullopt;
  Record record;
  std::memcpy(&record, payload.data(), sizeof record);
  return record;
}

inline GapReason gap_reason(std::uint64_t drop_reason) {
  return drop_reason == kTlDropSignal ? GapReason::kSignal : GapReason::kOverflow;
}

// What the decoders of one process's threads share.
struct ProcessContext {
  Sink& sink;
  const TickConverter& clock;
  Problems& problems;
  ModuleCache& module_cache;
  ProcessId process;
  std::int64_t pid;
  std::uint64_t main_tid;
  DefinitionTable definitions{sink, process, problems, module_cache, pid};
  std::unordered_map<FrameSetId, FrameMatcher> frames;
  std::array<std::uint64_t, kTlDropReasons> told_drops{};
  // Without it, the program's probes go straight to the sink.
  std::function<void(const ClockProbe&)> on_clock_probe;
  bool starts_late = false;
  // How many more zones may stand in for lost begins. All processes share it, and what they write
  // adds to it, so that a few bytes cannot ask for millions of zones again and again.
  std::shared_ptr<std::uint64_t> stand_ins_left = std::make_shared<std::uint64_t>(kMaxZoneDepth);
  // Space for formatting.
  std::string path;
  std::string text;

  // For an end without a begin, which is no mistake if the begin may have come before the
  // recording.
  Problem unless_late(Problem problem) const {
    return starts_late ? Problem::kBeganEarlier : problem;
  }
  void skip(Problem problem) {
    problems.add(problem);
    sink.add_skipped_events(1);
  }
  // The time that a record gives, or else that of its word. Nothing if it is skipped.
  std::optional<Nanos> choose_time(std::int64_t explicit_ns, Nanos word_ns) {
    if (explicit_ns == kTlTimeOfWord) return word_ns;
    if (is_in_range(explicit_ns)) return explicit_ns;
    skip(Problem::kBadTime);
    return std::nullopt;
  }
  double ticks_to_ns(double ticks) const {
    return ticks * 1e9 / static_cast<double>(std::max<std::int64_t>(clock.ticks_per_second(), 1));
  }
};

}  // namespace tickline::record
