#pragma once

// What keeps memory bounded, besides chrome/limits.hpp. docs/limits.md and the texts in
// causes.hpp repeat these numbers.

#include <cstddef>

namespace tickline::formats::perfetto {

inline constexpr std::size_t kMaxPacketBytes = 16U << 20;
inline constexpr int kMaxCompressionDepth = 2;

inline constexpr std::size_t kMaxSequences = 65536;
// The interned data, clocks and counters of all sequences together.
inline constexpr std::size_t kMaxSequenceBytes = 96U << 20;
// Of each list of an event or a snapshot: flows, extra counters, clocks.
inline constexpr std::size_t kMaxListItems = 1024;

// Descriptors: about 400,000. Tracks of spans get three quarters, so that threads still find room.
inline constexpr std::size_t kMaxTrackBytes = 96U << 20;
inline constexpr int kMaxTrackDepth = 32;

// Readings of clocks that all sequences share.
inline constexpr std::size_t kMaxClockReadings = 250'000;
inline constexpr int kMaxClockHops = 8;

}  // namespace tickline::formats::perfetto
