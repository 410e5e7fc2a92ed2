#include "formats/json/decimal.hpp"

#include <algorithm>

#include "model/time.hpp"

namespace tickline::formats {
namespace {

// Keeps the sums below from overflowing, and is far beyond any exponent that can be in range.
constexpr std::int64_t kMaxExponent = 1'000'000'000;

// Returns whether the sign is a minus.
inline bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

inline std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits(text.data(), count);
  text.remove_prefix(count);
  return digits;
}

std::int64_t parse_exponent(std::string_view text) {
  if (text[0] != 'e' && text[0] != 'E') return kBadDecimal;
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty() || !text.empty()) return kBadDecimal;
  std::int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), kMaxExponent);
  return negative ? -exponent : exponent;
}

// `wanted` counts down the digits that stand before the point of the result; the next one rounds.
// Returns false on overflow.
inline bool append_digits(std::string_view digits, std::int64_t& wanted, std::int64_t& value) {
  for (const char digit : digits) {
    if (wanted > 0) {
      if (value > kMaxTime / 10) return false;
      value = value * 10 + (digit - '0');
    } else if (wanted == 0 && digit >= '5') {
      ++value;
    }
    --wanted;
  }
  return true;
}

}  // namespace

std::int64_t parse_scaled_decimal(std::string_view text, int scale) {
  const bool negative = take_sign(text);
  const std::string_view whole = take_digits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_digits(text);
  }
  const std::int64_t exponent = text.empty() ? 0 : parse_exponent(text);
  if (exponent == kBadDecimal || (whole.empty() && fraction.empty())) return kBadDecimal;

  std::int64_t wanted = std::ssize(whole) + scale + exponent;
  std::int64_t value = 0;
  bool fits = append_digits(whole, wanted, value) && append_digits(fraction, wanted, value);
  while (fits && wanted > 0 && value != 0) fits = append_digits("0", wanted, value);
  if (!fits || value > kMaxTime) return kBadDecimal;
  return negative ? -value : value;
}

}  // namespace tickline::formats
