#pragma once

// What keeps memory bounded. docs/limits.md and problems.cpp repeat these numbers.

#include <cstddef>

namespace tickline::formats::spans {

// Of a span, a resource, a scope, or the processes of a Jaeger trace.
inline constexpr std::size_t kMaxPieceBytes = 16U << 20;

// Of one span, event or resource.
inline constexpr std::size_t kMaxAttributeCount = 4096;
inline constexpr std::size_t kMaxAttributeBytes = 4U << 20;
inline constexpr std::size_t kMaxKeyBytes = 1024;

// A larger trace is checked in parts.
inline constexpr std::size_t kMaxCheckedSpans = 500'000;

// Past the first, the instances of a service share a process. Past the second, services do.
inline constexpr std::size_t kMaxInstances = 10'000;
inline constexpr std::size_t kMaxProcesses = 20'000;
inline constexpr std::size_t kMaxServiceTextBytes = 1024;
// Distinct names, here and in the store: about 250,000 of them.
inline constexpr std::size_t kMaxNameBytes = 160U << 20;

}  // namespace tickline::formats::spans
