#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "model/time.hpp"

namespace tickline::store {

// The numbers in a capture's `meta` table.
struct CaptureInfo {
  std::int64_t complete = 0;  // 1 once the source has ended in good order.
  Nanos origin_ns = 0;        // Capture time 0, on the main clock.
  Nanos duration_ns = 0;
  std::int64_t zones = 0;
  std::int64_t unfinished_zones = 0;
  std::int64_t spans = 0;
  std::int64_t unfinished_spans = 0;
  std::int64_t links = 0;
  std::int64_t plot_samples = 0;
  std::int64_t frames = 0;
  std::int64_t messages = 0;
  std::int64_t lock_events = 0;
  std::int64_t thread_slices = 0;
  std::int64_t stack_samples = 0;
  std::int64_t allocations = 0;  // With frees.
  std::int64_t pauses = 0;
  std::int64_t loop_events = 0;
  std::int64_t dropped_events = 0;
  std::int64_t skipped_events = 0;
  std::int64_t counter_hz = 0;  // 0 if it is not known.
};

inline constexpr std::array<std::pair<const char*, std::int64_t CaptureInfo::*>, 20> kMetaKeys{{
    {"complete", &CaptureInfo::complete},
    {"origin_ns", &CaptureInfo::origin_ns},
    {"duration_ns", &CaptureInfo::duration_ns},
    {"zones", &CaptureInfo::zones},
    {"unfinished_zones", &CaptureInfo::unfinished_zones},
    {"spans", &CaptureInfo::spans},
    {"unfinished_spans", &CaptureInfo::unfinished_spans},
    {"links", &CaptureInfo::links},
    {"plot_samples", &CaptureInfo::plot_samples},
    {"frames", &CaptureInfo::frames},
    {"messages", &CaptureInfo::messages},
    {"lock_events", &CaptureInfo::lock_events},
    {"thread_slices", &CaptureInfo::thread_slices},
    {"stack_samples", &CaptureInfo::stack_samples},
    {"allocations", &CaptureInfo::allocations},
    {"pauses", &CaptureInfo::pauses},
    {"loop_events", &CaptureInfo::loop_events},
    {"dropped_events", &CaptureInfo::dropped_events},
    {"skipped_events", &CaptureInfo::skipped_events},
    {"counter_hz", &CaptureInfo::counter_hz},
}};

}  // namespace tickline::store
