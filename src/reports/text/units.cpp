#include "reports/text/units.hpp"

#include <fmt/core.h>

#include <cmath>
#include <initializer_list>

namespace tickline::reports {
namespace {

struct Unit {
  std::string_view name;
  std::int64_t factor;
};

constexpr std::int64_t kSecondNs = 1'000'000'000;

// Works on the digits, because a double would lose the last nanoseconds of a long time.
std::optional<std::int64_t> parse_quantity(std::string_view text,
                                           std::initializer_list<Unit> units) {
  __extension__ using Wide = __int128;
  constexpr std::size_t kMaxDigits = 24;  // With the largest factor, this fits in Wide.
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  std::string_view unit_name = text.substr(number.size());
  if (unit_name.starts_with(' ')) unit_name.remove_prefix(1);
  if (number.size() > kMaxDigits || number.find_first_not_of('.') == std::string_view::npos ||
      number.find('.') != number.rfind('.')) {
    return std::nullopt;
  }
  Wide digits = 0;
  Wide scale = 1;
  bool in_fraction = false;
  for (const char character : number) {
    if (character == '.') {
      in_fraction = true;
      continue;
    }
    digits = digits * 10 + (character - '0');
    if (in_fraction) scale *= 10;
  }
  for (const Unit& unit : units) {
    if (unit.name != unit_name) continue;
    const Wide value = (digits * unit.factor + scale / 2) / scale;
    if (value <= INT64_MAX) return static_cast<std::int64_t>(value);
  }
  return std::nullopt;
}

// Takes the first unit in which the value has at most three digits before the point.
std::string format_quantity(std::int64_t value, std::initializer_list<Unit> units) {
  const Unit* unit = units.begin();
  const auto scaled = [&] {
    return static_cast<double>(value) / static_cast<double>(unit->factor);
  };
  while (std::abs(scaled()) >= 999.5 && unit + 1 != units.end()) ++unit;
  const double size = std::abs(scaled());
  const int decimals = unit->factor == 1 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  return fmt::format("{:.{}f} {}", scaled(), decimals, unit->name);
}

}  // namespace

std::optional<Nanos> parse_duration(std::string_view text) {
  return parse_quantity(text, {{"", 1},
                               {"ns", 1},
                               {"us", 1000},
                               {"\u00b5s", 1000},
                               {"\u03bcs", 1000},
                               {"ms", 1'000'000},
                               {"s", kSecondNs},
                               {"min", 60 * kSecondNs},
                               {"h", 3600 * kSecondNs}});
}

std::optional<std::int64_t> parse_size(std::string_view text) {
  return parse_quantity(text, {{"", 1},
                               {"B", 1},
                               {"KiB", 1 << 10},
                               {"MiB", 1 << 20},
                               {"GiB", 1 << 30},
                               {"kB", 1000},
                               {"KB", 1000},
                               {"MB", 1'000'000},
                               {"GB", 1'000'000'000}});
}

std::string format_duration(Nanos duration_ns) {
  return format_quantity(duration_ns, {{"ns", 1},
                                       {"us", 1000},
                                       {"ms", 1'000'000},
                                       {"s", kSecondNs},
                                       {"min", 60 * kSecondNs},
                                       {"h", 3600 * kSecondNs}});
}

std::string format_size(std::int64_t size_bytes) {
  return format_quantity(size_bytes,
                         {{"B", 1}, {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}});
}

std::string format_count(std::int64_t count) {
  std::string text = fmt::format("{}", count);
  const std::size_t first_digit = count < 0 ? 1 : 0;
  for (std::size_t at = text.size(); at > first_digit + 3;) text.insert(at -= 3, 1, ',');
  return text;
}

std::string format_count(std::int64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", format_count(count), count == 1 ? one : many);
}

std::string format_share(Nanos part, Nanos whole) {
  if (whole <= 0) return "-";
  return fmt::format("{:.1f}%", 100 * static_cast<double>(part) / static_cast<double>(whole));
}

}  // namespace tickline::reports
