#pragma once

// What keeps a small file from costing hours or a whole disk. docs/limits.md repeats these numbers.

#include <cstdint>
#include <string_view>

namespace tickline::formats {

inline constexpr std::uint64_t kFreeExpansionBytes = 128U << 20;
inline constexpr std::uint64_t kMaxExpansion = 500;
inline constexpr std::string_view kExpansionLimit =
    "more than the limit of 500 times the size of the file";

inline bool expands_too_far(std::uint64_t from_bytes, std::uint64_t to_bytes) {
  return to_bytes > kFreeExpansionBytes && to_bytes / kMaxExpansion > from_bytes;
}

}  // namespace tickline::formats
