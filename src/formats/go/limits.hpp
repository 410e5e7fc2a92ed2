#pragma once

// What keeps memory bounded. docs/limits.md and the texts of errors and warnings repeat these
// numbers.

#include <cstddef>

namespace tickline::formats::go {

// Past one of these, the trace counts as damaged.
inline constexpr std::size_t kMaxGenerationBytes = 1U << 30;
inline constexpr std::size_t kMaxProcessors = 16384;
inline constexpr std::size_t kMaxThreads = 65536;
inline constexpr std::size_t kMaxLiveGoroutines = 4'000'000;
inline constexpr std::size_t kMaxOpenRegions = 4'000'000;

// Past one of these, there is a warning.
inline constexpr std::size_t kMaxOwnTracks = 250'000;
inline constexpr std::size_t kMaxOpenTasks = 1'000'000;
inline constexpr std::size_t kMaxNameBytes = 32U << 20;

// Of the goroutines' events, before they go to the sink.
inline constexpr std::size_t kMaxBacklogBytes = 128U << 20;

}  // namespace tickline::formats::go
