#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace tickline {

// Nothing unless all of the text is one number that fits. Only an integer takes a base.
template <typename Value, typename... Base>
std::optional<Value> parse_number(std::string_view text, Base... base) {
  Value value{};
  const auto [end, failure] =
      std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace tickline
