#include "reports/text/terminal_text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

namespace tickline::reports {
namespace {

struct Character {
  std::int32_t code;  // Negative for a byte that is not UTF-8.
  std::string_view bytes;
};

Character take_character(std::string_view& text) {
  if (const char first = text.front(); first >= ' ' && first <= '~') {
    const Character plain{first, text.substr(0, 1)};
    text.remove_prefix(1);
    return plain;
  }
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  const Character character{length > 0 ? code : -1, text.substr(0, length > 0 ? length : 1)};
  text.remove_prefix(character.bytes.size());
  return character;
}

bool is_wide_control(std::int32_t code) {
  return (code >= 0x80 && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::size_t width_of(const Character& character) {
  return character.code < 0x7f ? 1 : utf8proc_charwidth(character.code);
}

}  // namespace

std::string terminal_text(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code == '\n' || code == '\t') {
      safe += code == '\n' ? "\\n" : "\\t";
    } else if (code < ' ' || code == 0x7f) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
    } else if (is_wide_control(code)) {
      safe += fmt::format("\\u{:04x}", code);
    } else {
      safe += bytes;
    }
  }
  return safe;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += width_of(take_character(text));
  return width;
}

std::string fit_width(std::string_view text, std::size_t width) {
  std::size_t remaining = display_width(text);
  if (remaining <= width || width < 2) return std::string(text);
  const std::size_t tail_width = width / 3;
  const std::size_t head_width = width - 1 - tail_width;
  std::string fitted;
  for (std::size_t taken = 0; remaining > tail_width;) {
    const Character character = take_character(text);
    taken += width_of(character);
    remaining -= width_of(character);
    if (taken <= head_width) fitted += character.bytes;
  }
  return fitted.append("\u2026").append(text);
}

}  // namespace tickline::reports
