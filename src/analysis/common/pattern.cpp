#include "analysis/common/pattern.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace tickline::analysis {
namespace {

// Returns how many bytes of the text it used.
std::size_t append_folded_character(std::string_view text, std::string& folded) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (length <= 0) {
    folded += text.front();
    return 1;
  }
  std::array<utf8proc_int32_t, 4> codes{};  // A character folds to three at most.
  const utf8proc_ssize_t count =
      utf8proc_decompose_char(code, codes.data(), std::ssize(codes), UTF8PROC_CASEFOLD, nullptr);
  for (utf8proc_ssize_t i = 0; i < std::min(count, std::ssize(codes)); ++i) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    folded.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(codes[i], bytes.data()));
  }
  return length;
}

}  // namespace

void append_folded(std::string_view text, std::string& folded) {
  while (!text.empty()) {
    const char character = text.front();
    if (static_cast<unsigned char>(character) >= 0x80) {
      text.remove_prefix(append_folded_character(text, folded));
      continue;
    }
    folded +=
        character >= 'A' && character <= 'Z' ? static_cast<char>(character | 0x20) : character;
    text.remove_prefix(1);
  }
}

Pattern::Pattern(std::string_view pattern) {
  while (!pattern.empty()) {
    const std::string_view piece = pattern.substr(0, pattern.find('*'));
    if (!piece.empty()) append_folded(piece, pieces_.emplace_back());
    pattern.remove_prefix(std::min(piece.size() + 1, pattern.size()));
  }
}

bool Pattern::matches(std::string_view text) const {
  if (pieces_.empty()) return true;
  std::string folded;
  append_folded(text, folded);
  return matches_folded(folded);
}

bool Pattern::matches_folded(std::string_view folded) const {
  for (const std::string& piece : pieces_) {
    const std::size_t at = folded.find(piece);
    if (at == std::string_view::npos) return false;
    folded.remove_prefix(at + piece.size());
  }
  return true;
}

}  // namespace tickline::analysis
