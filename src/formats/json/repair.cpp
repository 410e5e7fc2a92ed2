#include "formats/json/repair.hpp"

#include <charconv>
#include <cstdint>
#include <optional>

#include "model/utf8.hpp"

namespace tickline::formats {
namespace {

constexpr std::string_view kReplacement = "\xef\xbf\xbd";
constexpr std::size_t kUnicodeEscapeBytes = 6;

// The value of the \uXXXX that starts the text.
std::optional<std::uint16_t> escaped_unit(std::string_view text) {
  if (text.size() < kUnicodeEscapeBytes || !text.starts_with("\\u")) return std::nullopt;
  const char* end = text.data() + kUnicodeEscapeBytes;
  std::uint16_t unit = 0;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return std::nullopt;
  return unit;
}

// Both append a valid form of what starts the text, and return how many bytes that took from it.

std::size_t append_escape(std::string& out, std::string_view text) {
  if (text.size() >= 2 && std::string_view("\"\\/bfnrt").find(text[1]) != std::string_view::npos) {
    out += text.substr(0, 2);
    return 2;
  }
  const auto unit = escaped_unit(text);
  if (!unit) {
    out += "\\\\";
    return 1;
  }
  const auto next = escaped_unit(text.substr(kUnicodeEscapeBytes));
  const bool is_pair = (*unit & 0xfc00) == 0xd800 && next && (*next & 0xfc00) == 0xdc00;
  const std::size_t bytes = is_pair ? 2 * kUnicodeEscapeBytes : kUnicodeEscapeBytes;
  out += is_pair || (*unit & 0xf800) != 0xd800 ? text.substr(0, bytes) : kReplacement;
  return bytes;
}

std::size_t append_character(std::string& out, std::string_view text) {
  if (const auto byte = static_cast<unsigned char>(text[0]); byte < 0x20) {
    out += byte < 0x10 ? "\\u000" : "\\u001";
    out += "0123456789abcdef"[byte & 0xf];
    return 1;
  }
  const std::size_t bytes = utf8_character_bytes(text);
  out += bytes == 0 ? kReplacement : text.substr(0, bytes);
  return bytes == 0 ? 1 : bytes;
}

}  // namespace

std::string repair_json_strings(std::string_view json) {
  std::string out;
  out.reserve(json.size());
  bool in_string = false;
  while (!json.empty()) {
    if (in_string && json[0] != '"') {
      json.remove_prefix(json[0] == '\\' ? append_escape(out, json) : append_character(out, json));
      continue;
    }
    if (json[0] == '"') in_string = !in_string;
    out += json[0];
    json.remove_prefix(1);
  }
  return out;
}

}  // namespace tickline::formats
