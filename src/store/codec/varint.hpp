#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "store/damage.hpp"

namespace tickline::store {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

inline constexpr std::size_t kMaxVarintBytes = 10;

inline std::uint64_t zigzag(std::int64_t value) {
  return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
}

inline std::int64_t unzigzag(std::uint64_t value) {
  return static_cast<std::int64_t>(value >> 1 ^ (0 - (value & 1)));
}

// Differences wrap around, so that any two values have one and damaged input cannot overflow.
inline std::int64_t wrapping_add(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

inline std::int64_t wrapping_subtract(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
}

// Writes an unsigned LEB128 number where there is room for it, and returns its end.
inline std::uint8_t* write_varint(std::uint8_t* out, std::uint64_t value) {
  if (value < 0x4000) [[likely]] {
    // Durations fall on both sides of 128 at random, so this does not branch on it.
    const std::uint64_t longer = value >= 0x80 ? 1 : 0;
    out[0] = static_cast<std::uint8_t>(value | longer << 7);
    out[1] = static_cast<std::uint8_t>(value >> 7);
    return out + 1 + longer;
  }
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<std::uint8_t>(value | 0x80);
  *out++ = static_cast<std::uint8_t>(value);
  return out;
}

// A growing column of numbers and bytes.
class ByteWriter {
 public:
  void put(std::uint64_t value) { commit(write_varint(reserve(kMaxVarintBytes), value)); }
  void put_signed(std::int64_t value) { put(zigzag(value)); }
  void put_bytes(const void* bytes, std::size_t size) {
    if (size == 0) return;
    std::memcpy(reserve(size), bytes, size);
    size_ += size;
  }

  // For hot loops: write up to `size` bytes at the pointer, then commit their end.
  std::uint8_t* reserve(std::size_t size) {
    if (capacity_ - size_ < size) [[unlikely]]
      grow(size);
    return data_.get() + size_;
  }
  void commit(const std::uint8_t* end) { size_ = end - data_.get(); }

  ByteSpan bytes() const { return {data_.get(), size_}; }
  std::size_t size() const { return size_; }
  void clear() { size_ = 0; }

 private:
  void grow(std::size_t size) {
    capacity_ = std::max({size_ + size, 2 * capacity_, std::size_t{64}});
    auto larger = std::make_unique_for_overwrite<std::uint8_t[]>(capacity_);
    std::copy_n(data_.get(), size_, larger.get());
    data_ = std::move(larger);
  }

  std::unique_ptr<std::uint8_t[]> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// Reads what a ByteWriter wrote. It throws Damage rather than pass the end.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(ByteSpan bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  std::uint64_t get() {
    if (end_ - next_ >= 2 && (next_[0] & next_[1]) < 0x80) [[likely]] {
      const std::uint64_t longer = next_[0] >> 7;
      const std::uint64_t value = (next_[0] & 0x7fU) | (next_[1] & (0 - longer)) << 7;
      next_ += 1 + longer;
      return value;
    }
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      expect_intact(next_ != end_ && shift < 64, "a number is cut off");
      const std::uint8_t byte = *next_++;
      value |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }
  std::int64_t get_signed() { return unzigzag(get()); }
  // A number that must be less than the limit.
  std::uint64_t get_below(std::uint64_t limit) {
    const std::uint64_t value = get();
    expect_intact(value < limit, "a number is out of range");
    return value;
  }
  ByteSpan get_bytes(std::size_t size) {
    expect_intact(size <= remaining(), "a column is cut off");
    next_ += size;
    return {next_ - size, size};
  }

  std::size_t remaining() const { return end_ - next_; }

 private:
  const std::uint8_t* next_ = nullptr;
  const std::uint8_t* end_ = nullptr;
};

}  // namespace tickline::store
