#pragma once

// The numbers and types that a Go execution trace is made of.

#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "store/codec/varint.hpp"

namespace tickline::formats::go {

// The trace cannot be followed from here on. The text is a clause, as in "a batch ends early".
class BadTrace : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char* otherwise) {
  if (!holds) [[unlikely]]
    throw BadTrace(otherwise);
}

// The NN of the header's "go 1.NN trace". Go 1.24 writes 23.
enum class Version : std::uint8_t { k22 = 22, k23 = 23, k25 = 25, k26 = 26 };

// In place of a thread or a processor.
inline constexpr std::uint64_t kNobody = UINT64_MAX;

enum class Type : std::uint8_t {
  kBatch = 1,
  kStacks = 2,
  kStack = 3,
  kStrings = 4,
  kString = 5,
  kCpuSamples = 6,
  kCpuSample = 7,
  kFrequency = 8,

  kProcsChange = 9,
  kProcStart = 10,
  kProcStop = 11,
  kProcSteal = 12,
  kProcStatus = 13,
  kGoCreate = 14,
  kGoCreateSyscall = 15,
  kGoStart = 16,
  kGoDestroy = 17,
  kGoDestroySyscall = 18,
  kGoStop = 19,
  kGoBlock = 20,
  kGoUnblock = 21,
  kGoSyscallBegin = 22,
  kGoSyscallEnd = 23,
  kGoSyscallEndBlocked = 24,
  kGoStatus = 25,
  kStwBegin = 26,
  kStwEnd = 27,
  kGcActive = 28,
  kGcBegin = 29,
  kGcEnd = 30,
  kSweepActive = 31,
  kSweepBegin = 32,
  kSweepEnd = 33,
  kAssistActive = 34,
  kAssistBegin = 35,
  kAssistEnd = 36,
  kHeapAlloc = 37,
  kHeapGoal = 38,
  kGoLabel = 39,
  kTaskBegin = 40,
  kTaskEnd = 41,
  kRegionBegin = 42,
  kRegionEnd = 43,
  kLog = 44,
  kGoSwitch = 45,
  kGoSwitchDestroy = 46,
  kGoCreateBlocked = 47,
  kGoStatusStack = 48,

  kExperimentalBatch = 49,
  kSync = 50,
  kClockSnapshot = 51,
  kEndOfGeneration = 52,

  kFirstExperimental = 128,
};

// Reads bytes and LEB128 numbers, which may be padded. Throws BadTrace at the end of the bytes.
class Cursor {
 public:
  static constexpr std::size_t kMaxNumberBytes = 10;

  Cursor() = default;
  explicit Cursor(std::string_view bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {}

  std::size_t remaining() const { return end_ - next_; }

  std::uint8_t byte() {
    require(next_ != end_, kEndsEarly);
    return *next_++;
  }
  Type type() { return static_cast<Type>(byte()); }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 63; shift += 7) {
      const std::uint64_t group = byte();
      value |= (group & 0x7f) << shift;
      if (group < 0x80) return value;
    }
    const std::uint64_t top_bit = byte();
    require(top_bit <= 1, "a number has more than 64 bits");
    return value | top_bit << 63;
  }

  std::string_view bytes(std::uint64_t count) {
    require(count <= remaining(), kEndsEarly);
    next_ += count;
    return {next_ - count, count};
  }

 private:
  static constexpr const char* kEndsEarly = "a record ends early";

  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

// The reverse of Cursor::number, for each. Returns their end.
template <typename... Numbers>
std::uint8_t* put_numbers(std::uint8_t* out, Numbers... numbers) {
  ((out = store::write_varint(out, static_cast<std::uint64_t>(numbers))), ...);
  return out;
}

}  // namespace tickline::formats::go
