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

struct Decimal {
  bool negative = false;
  std::string_view whole;
  std::string_view fraction;
  std::int64_t digits_before_point = 0;  // Once it is scaled. kBadDecimal if it is not a number.
};

inline Decimal split(std::string_view text, int scale) {
  Decimal number{take_sign(text), take_digits(text)};
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    number.fraction = take_digits(text);
  }
  const std::int64_t exponent = text.empty() ? 0 : parse_exponent(text);
  const bool valid = exponent != kBadDecimal && !(number.whole.empty() && number.fraction.empty());
  number.digits_before_point = valid ? std::ssize(number.whole) + scale + exponent : kBadDecimal;
  return number;
}

constexpr std::int64_t kOne = 1'000'000'000'000'000'000;

// The valid number less what parse_scaled_decimal() makes of it, in parts of kOne.
std::int64_t rounded_off(std::string_view text, int scale) {
  const Decimal number = split(text, scale);
  const std::int64_t whole_digits = std::ssize(number.whole);
  const std::int64_t all_digits = whole_digits + std::ssize(number.fraction);
  std::int64_t rest = 0;
  std::int64_t at = number.digits_before_point;
  for (std::int64_t place = kOne / 10; place > 0 && at < all_digits; place /= 10, ++at) {
    if (at < 0) continue;
    rest +=
        place * ((at < whole_digits ? number.whole[at] : number.fraction[at - whole_digits]) - '0');
  }
  if (rest >= kOne / 2) rest -= kOne;
  return number.negative ? -rest : rest;
}

}  // namespace

std::int64_t parse_scaled_decimal(std::string_view text, int scale) {
  auto [negative, whole, fraction, wanted] = split(text, scale);
  if (wanted == kBadDecimal) return kBadDecimal;
  std::int64_t value = 0;
  bool fits = append_digits(whole, wanted, value) && append_digits(fraction, wanted, value);
  while (fits && wanted > 0 && value != 0) fits = append_digits("0", wanted, value);
  if (!fits || value > kMaxTime) return kBadDecimal;
  return negative ? -value : value;
}

std::int64_t parse_scaled_sum(std::string_view first, std::string_view second, int scale) {
  const std::int64_t a = parse_scaled_decimal(first, scale);
  const std::int64_t b = parse_scaled_decimal(second, scale);
  if (a == kBadDecimal || b == kBadDecimal) return kBadDecimal;
  const std::int64_t lost = rounded_off(first, scale) + rounded_off(second, scale);
  const std::int64_t carry = lost >= kOne / 2 ? 1 : lost < -kOne / 2 ? -1 : 0;
  const std::int64_t sum = a + b + carry;
  return sum < -kMaxTime || sum > kMaxTime ? kBadDecimal : sum;
}

}  // namespace tickline::formats
