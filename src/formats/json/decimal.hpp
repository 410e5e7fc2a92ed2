#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tickline::formats {

// The decimal number times 10^scale, to the nearest integer (halves away from zero). It is exact,
// where a double holds epoch microseconds only to a quarter. Returns nothing if the text is not a
// number or the result lies beyond ±kMaxTime.
std::optional<std::int64_t> parse_scaled_decimal(std::string_view text, int scale);

}  // namespace tickline::formats
