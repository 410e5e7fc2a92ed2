#include "formats/json/decimal.hpp"

#include <algorithm>

#include "model/time.hpp"

namespace tickline::formats {
namespace {

// Keeps the sums below from overflowing, and is far beyond any exponent that can be in range.
constexpr std::int64_t kMaxExponent = 1'000'000'000;

// Returns whether the sign is a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits(text.data(), count);
  text.remove_prefix(count);
  return digits;
}

// Of the text after the last digit of the fraction.
std::optional<std::int64_t> parse_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] != 'e' && text[0] != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  std::int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), kMaxExponent);
  return negative ? -exponent : exponent;
}

}  // namespace

std::optional<std::int64_t> parse_scaled_decimal(std::string_view text, int scale) {
  const bool negative = take_sign(text);
  const std::string_view whole = take_digits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_digits(text);
  }
  const auto exponent = parse_exponent(text);
  if (!exponent || (whole.empty() && fraction.empty())) return std::nullopt;

  // How many more digits stand before the point of the result.
  std::int64_t wanted = std::ssize(whole) + scale + *exponent;
  std::int64_t value = 0;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (wanted > 0) {
        if (value > kMaxTime / 10) return std::nullopt;
        value = value * 10 + (digit - '0');
      } else if (wanted == 0 && digit >= '5') {
        ++value;
      }
      --wanted;
    }
  }
  for (; wanted > 0 && value != 0; --wanted) {
    if (value > kMaxTime / 10) return std::nullopt;
    value *= 10;
  }
  if (value > kMaxTime) return std::nullopt;
  return negative ? -value : value;
}

}  // namespace tickline::formats
