#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "model/time.hpp"

namespace tickline::store {

// Counts durations in buckets: exact below 64 ns, then 32 to an octave, so that a bucket's middle
// is within 1/64 of all that it holds. It takes little memory while it holds few.
class Histogram {
 public:
  struct Cell {
    std::uint32_t bucket;
    std::uint64_t count;
  };

  static constexpr std::uint32_t kBucketCount = 1888;

  static std::uint32_t bucket_of(Nanos duration_ns) {
    const auto value = static_cast<std::uint64_t>(duration_ns);
    const auto shift = static_cast<std::uint32_t>(std::bit_width(value | 32)) - 6;
    return (shift << 5) + static_cast<std::uint32_t>(value >> shift);
  }
  static Nanos lowest_ns(std::uint32_t bucket);
  static Nanos highest_ns(std::uint32_t bucket);

  void add(std::uint32_t bucket, std::uint64_t count) {
    const std::uint32_t at = bucket - first_bucket_;
    if (at < window_.size() && count <= kMaxCounter - window_[at]) [[likely]] {
      window_[at] += count;
    } else {
      add_outside_window(bucket, count);
    }
  }
  void merge(const Histogram& other);

  // The buckets that hold something, ascending.
  std::vector<Cell> cells() const;

 private:
  static constexpr std::uint64_t kMaxCounter = UINT16_MAX;

  void add_outside_window(std::uint32_t bucket, std::uint64_t count);
  void widen_window(std::uint32_t bucket);

  std::uint32_t first_bucket_ = 0;
  std::vector<std::uint16_t> window_;
  // In no order: the first few additions, and later those too large for the window's counters.
  std::vector<Cell> loose_;
};

}  // namespace tickline::store
