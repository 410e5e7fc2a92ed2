#include "analysis/common/pattern.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

namespace tickline::analysis {
namespace {

constexpr std::uint64_t kEachByte = 0x0101010101010101;
constexpr std::size_t kLongTextBytes = 256;

// A character folds to three at most.
struct Folding {
  std::array<utf8proc_uint8_t, 15> bytes;
  std::uint8_t size;
};

Folding folding_of(utf8proc_int32_t code) {
  // Unicode folds it to an i and a second dot, which nobody types.
  constexpr utf8proc_int32_t kDottedCapitalI = 0x130;
  if (code == kDottedCapitalI) code = 'i';
  std::array<utf8proc_int32_t, 3> codes{};
  const utf8proc_ssize_t count =
      utf8proc_decompose_char(code, codes.data(), std::ssize(codes), UTF8PROC_CASEFOLD, nullptr);
  Folding folding{};
  for (utf8proc_ssize_t i = 0; i < std::min(count, std::ssize(codes)); ++i) {
    folding.size += utf8proc_encode_char(codes[i], &folding.bytes[folding.size]);
  }
  return folding;
}

// Needs room for a whole Folding. Returns how many bytes of the text it used.
std::size_t fold_character(std::string_view text, char*& out) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (length <= 0) {
    *out++ = text.front();
    return 1;
  }
  // A script has few characters, and looking one up costs several times more than the rest.
  thread_local std::vector<std::pair<utf8proc_int32_t, Folding>> recent(4096);
  auto& [known_code, folding] = recent[static_cast<std::uint32_t>(code) % 4096];
  if (std::exchange(known_code, code) != code) folding = folding_of(code);
  std::memcpy(out, &folding, sizeof folding);
  out += folding.size;
  return length;
}

// Eight ASCII characters at once: adding to a byte sets its top bit from a threshold on.
std::uint64_t fold_ascii(std::uint64_t word) {
  const std::uint64_t from_a = word + (0x80 - 'A') * kEachByte;
  const std::uint64_t past_z = word + (0x7f - 'Z') * kEachByte;
  return word | (from_a & ~past_z & 0x80 * kEachByte) >> 2;
}

// memmem() takes long to set up, and then skips where find() stops at each first letter.
std::size_t position_in(std::string_view text, std::string_view piece) {
  if (text.size() < kLongTextBytes) return text.find(piece);
  const void* found = memmem(text.data(), text.size(), piece.data(), piece.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

}  // namespace

void append_folded(std::string_view text, std::string& target) {
  std::array<char, 1024> space;
  char* out = space.data();
  while (!text.empty()) {
    std::uint64_t word = 0x80;
    if (text.size() >= sizeof word) std::memcpy(&word, text.data(), sizeof word);
    if ((word & 0x80 * kEachByte) == 0) {
      word = fold_ascii(word);
      std::memcpy(out, &word, sizeof word);
      out += sizeof word;
      text.remove_prefix(sizeof word);
    } else if (const auto byte = static_cast<unsigned char>(text.front()); byte < 0x80) {
      *out++ = static_cast<char>(fold_ascii(byte));
      text.remove_prefix(1);
    } else {
      text.remove_prefix(fold_character(text, out));
    }
    if (text.empty() || space.size() - (out - space.data()) < sizeof(Folding)) {
      target.append(space.data(), out - space.data());
      out = space.data();
    }
  }
}

std::string folded(std::string_view text) {
  std::string result;
  append_folded(text, result);
  return result;
}

Pattern::Pattern(std::string_view pattern) {
  while (!pattern.empty()) {
    const std::string_view piece = pattern.substr(0, pattern.find('*'));
    if (!piece.empty()) append_folded(piece, pieces_.emplace_back());
    pattern.remove_prefix(std::min(piece.size() + 1, pattern.size()));
  }
}

bool Pattern::matches(std::string_view text) const {
  return pieces_.empty() || matches_folded(folded(text));
}

bool Pattern::matches_folded(std::string_view text) const {
  for (const std::string& piece : pieces_) {
    const std::size_t at = position_in(text, piece);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + piece.size());
  }
  return true;
}

}  // namespace tickline::analysis
