#pragma once

// The registers that a sample holds, by their DWARF numbers.

#include <array>
#include <cstdint>

namespace tickline::record {

#if defined(__x86_64__)
inline constexpr std::uint64_t kSampledRegisterMask = 0xff01ff;  // Not the flags or the segments.
// In the order in which the kernel writes them.
inline constexpr std::array<std::uint8_t, 17> kSampledRegisters{0, 3, 2,  1,  4,  5,  6,  7, 16,
                                                                8, 9, 10, 11, 12, 13, 14, 15};
inline constexpr std::size_t kFramePointer = 6;
inline constexpr std::size_t kStackPointer = 7;
inline constexpr std::size_t kProgramCounter = 16;
inline constexpr std::uint64_t kCodeAddressMask = ~std::uint64_t{0};
#elif defined(__aarch64__)
inline constexpr std::uint64_t kSampledRegisterMask = 0x1ffffffff;
inline constexpr auto kSampledRegisters = [] {
  std::array<std::uint8_t, 33> numbers{};
  for (std::uint8_t index = 0; index < numbers.size(); ++index) numbers[index] = index;
  return numbers;
}();
inline constexpr std::size_t kFramePointer = 29;
inline constexpr std::size_t kStackPointer = 31;
inline constexpr std::size_t kProgramCounter = 32;
// The bits above may hold a pointer's signature.
inline constexpr std::uint64_t kCodeAddressMask = (std::uint64_t{1} << 48) - 1;
#else
// Stacks then come from frame pointers alone.
inline constexpr std::uint64_t kSampledRegisterMask = 0;
inline constexpr std::array<std::uint8_t, 0> kSampledRegisters{};
inline constexpr std::size_t kFramePointer = 0;
inline constexpr std::size_t kStackPointer = 1;
inline constexpr std::size_t kProgramCounter = 2;
inline constexpr std::uint64_t kCodeAddressMask = ~std::uint64_t{0};
#endif

using Registers = std::array<std::uint64_t, kProgramCounter + 1>;

}  // namespace tickline::record
