#pragma once

// What is asked of perf_event_open, and how its records read.

#include <linux/perf_event.h>

#include <optional>
#include <span>

#include "record/kernel/kernel_events.hpp"

namespace tickline::record {

inline constexpr std::uint32_t kStackCopyBytes = 16 << 10;
inline constexpr std::int64_t kFaultsPerSample = 64;

// Threads' births, names and ends; with these, their switches and the code that they map.
perf_event_attr tracking_attributes(bool with_switches, bool with_maps);
// The counter is a PERF_COUNT_SW_*.
perf_event_attr sampling_attributes(std::uint64_t counter, std::int64_t period);

// No record is longer.
std::size_t longest_record_bytes(const perf_event_attr& attributes);

// What a sample stands for.
struct SampleWeights {
  Nanos period_ns = 0;
  std::uint64_t fault_event_id = 0;
};

// Nothing if the record is of no use.
std::optional<KernelEvent> parse_record(std::span<const std::uint64_t> record, std::uint32_t core,
                                        const SampleWeights& weights);

}  // namespace tickline::record
