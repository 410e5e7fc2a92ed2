#pragma once

#include <cstdint>
#include <string_view>

namespace tickline::formats {

inline constexpr std::int64_t kBadDecimal = INT64_MIN;

// The decimal number times 10^scale, to the nearest integer (halves away from zero). It is exact,
// where a double holds epoch microseconds only to a quarter. Returns kBadDecimal if the text is not
// a number or the result lies beyond ±kMaxTime.
std::int64_t parse_scaled_decimal(std::string_view text, int scale);

// The same for the exact sum of two numbers: rounding each alone could be off by one.
std::int64_t parse_scaled_sum(std::string_view first, std::string_view second, int scale);

}  // namespace tickline::formats
