#pragma once

#include <cstdint>

namespace tickline {

using Nanos = std::int64_t;

// Every time lies within ±kMaxTime (146 years), so the difference of any two fits in Nanos.
inline constexpr Nanos kMaxTime = (Nanos{1} << 62) - 1;

// The half-open interval [from_ns, to_ns). By default it holds every time.
struct TimeRange {
  Nanos from_ns = INT64_MIN;
  Nanos to_ns = INT64_MAX;

  bool contains(Nanos time_ns) const { return from_ns <= time_ns && time_ns < to_ns; }
  // These two take a closed interval.
  bool covers(Nanos first_ns, Nanos last_ns) const {
    return from_ns <= first_ns && last_ns < to_ns;
  }
  bool touches(Nanos first_ns, Nanos last_ns) const {
    return from_ns <= last_ns && first_ns < to_ns;
  }
};

// Sums that stop at the ends of the type, for totals over hostile or enormous input.
inline Nanos saturating_add(Nanos a, Nanos b) {
  Nanos sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) [[unlikely]] {
    return b < 0 ? INT64_MIN : INT64_MAX;
  }
  return sum;
}

inline Nanos saturating_subtract(Nanos a, Nanos b) {
  Nanos difference = 0;
  if (__builtin_sub_overflow(a, b, &difference)) [[unlikely]] {
    return b > 0 ? INT64_MIN : INT64_MAX;
  }
  return difference;
}

}  // namespace tickline
