#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tickline {

// The length of the well-formed UTF-8 character that starts the text, or 0 if there is none.
std::size_t utf8_character_bytes(std::string_view text);

bool is_utf8(std::string_view text);

// Replaces each byte that is not part of a character with U+FFFD.
std::string repair_utf8(std::string_view text);

// The longest start of the text that fits, without splitting a character.
std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes);

}  // namespace tickline
