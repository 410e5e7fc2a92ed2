#pragma once

// What keeps memory bounded. docs/limits.md and the texts in problems.cpp repeat these numbers.

#include <cstddef>

namespace tickline::formats::chrome {

inline constexpr std::size_t kMaxEventBytes = 16U << 20;
inline constexpr std::size_t kMaxThreadIdBytes = 255;  // A pid or a tid.
inline constexpr std::size_t kMaxCategoryBytes = 1024;

// Of one event's args, once they are flattened.
inline constexpr std::size_t kMaxArgsCount = 4096;
inline constexpr std::size_t kMaxArgsBytes = 4U << 20;
inline constexpr std::size_t kMaxArgsKeyBytes = 1024;
inline constexpr int kMaxArgsDepth = 32;

// Events of one thread or one async id that wait for their other half.
inline constexpr std::size_t kMaxUnpairedBytes = 32U << 20;
inline constexpr std::size_t kMaxOpenSpansPerId = 4096;

inline constexpr std::size_t kMaxOpenZones = 1U << 20;
inline constexpr std::size_t kMaxOverflowTracksPerThread = 1024;
inline constexpr std::size_t kMaxOverflowTracks = 16384;
inline constexpr std::size_t kMaxOpenFlows = 250'000;

// Processes, threads, async tracks and plots together: about 100,000 of them.
inline constexpr std::size_t kMaxDirectoryBytes = 56U << 20;
// Distinct pairs of name and category, here and in the store: about 250,000 of them.
inline constexpr std::size_t kMaxSiteBytes = 160U << 20;

}  // namespace tickline::formats::chrome
