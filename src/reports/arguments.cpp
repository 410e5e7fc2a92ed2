#include "reports/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/parse.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

template <typename Value>
std::optional<Value> parse_not_negative(std::string_view text) {
  const std::optional<Value> value = parse_number<Value>(text);
  return value && *value >= 0 ? value : std::nullopt;
}

std::optional<double> parse_share(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  const std::optional<double> percent = parse_not_negative<double>(text);
  return percent && *percent <= 100 ? std::optional(*percent / 100) : std::nullopt;
}

template <typename Value>
std::optional<Value> parse_option(const Arguments& arguments, std::string_view name,
                                  std::optional<Value> (*parse)(std::string_view),
                                  std::string_view expected) {
  const std::optional<std::string> given = arguments.text(name);
  if (!given) return std::nullopt;
  const std::optional<Value> value = parse(*given);
  if (!value) arguments.reject(name, expected);
  return value;
}

}  // namespace

std::vector<std::string> Arguments::texts(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::text(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::nullopt : std::optional(found->second.back());
}

std::optional<Nanos> Arguments::duration(std::string_view name) const {
  return parse_option(*this, name, parse_duration, "a time such as 250us, 16.6ms or 2s");
}

std::optional<std::int64_t> Arguments::size_bytes(std::string_view name) const {
  return parse_option(*this, name, parse_size, "a size such as 512KiB or 64MiB");
}

std::optional<std::int64_t> Arguments::count(std::string_view name) const {
  return parse_option(*this, name, parse_not_negative<std::int64_t>, "a whole number of 0 or more");
}

std::optional<double> Arguments::share(std::string_view name) const {
  return parse_option(*this, name, parse_share, "a percentage such as 0.5%");
}

void Arguments::reject(std::string_view name, std::string_view expected) const {
  throw UsageError(fmt::format("--{}: '{}' is not {}", name, text(name).value_or(""), expected));
}

std::size_t Arguments::position_among(std::string_view name,
                                      const std::vector<std::string_view>& words) const {
  const std::optional<std::string> given = text(name);
  if (!given) return 0;
  const auto found = std::find(words.begin(), words.end(), *given);
  if (found == words.end()) reject(name, fmt::format("one of {}", fmt::join(words, ", ")));
  return found - words.begin();
}

}  // namespace tickline::reports
