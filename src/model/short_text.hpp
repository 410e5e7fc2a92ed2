#pragma once

// For texts that come by the million and are mostly a few bytes long, where a call into libc costs
// more than the work. Each reads whole words, of which the last may overlap the one before it.

#include <cstdint>
#include <cstring>
#include <string_view>

namespace tickline {
namespace short_text {

template <typename Word>
Word load(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The last 8 bytes, or all of a shorter text. No two such texts of one size give the same word.
inline std::uint64_t last_word(std::string_view text) {
  const char* end = text.data() + text.size();
  if (text.size() >= 8) return load<std::uint64_t>(end - 8);
  if (text.size() >= 4) {
    return std::uint64_t{load<std::uint32_t>(end - 4)} << 32 | load<std::uint32_t>(text.data());
  }
  if (text.empty()) return 0;
  return std::uint64_t{load<std::uint8_t>(end - 1)} << 16 |
         std::uint64_t{load<std::uint8_t>(&text[text.size() / 2])} << 8 |
         load<std::uint8_t>(text.data());
}

}  // namespace short_text

inline bool is_same_text(std::string_view a, std::string_view b) {
  using namespace short_text;
  if (a.size() != b.size()) return false;
  for (std::size_t at = 0; at + 8 < a.size(); at += 8) {
    if (load<std::uint64_t>(&a[at]) != load<std::uint64_t>(&b[at])) return false;
  }
  return last_word(a) == last_word(b);
}

// Returns where the copy ends. The two must not overlap.
inline char* copy_text(std::string_view text, char* target) {
  const auto copy_ends = [&](std::size_t bytes) {
    std::memcpy(target, text.data(), bytes);
    std::memcpy(target + text.size() - bytes, text.data() + text.size() - bytes, bytes);
  };
  if (text.size() > 32) {
    std::memcpy(target, text.data(), text.size());
  } else if (text.size() >= 16) {
    copy_ends(16);
  } else if (text.size() >= 8) {
    copy_ends(8);
  } else if (text.size() >= 4) {
    copy_ends(4);
  } else if (!text.empty()) {
    copy_ends(1);
    target[text.size() / 2] = text[text.size() / 2];
  }
  return target + text.size();
}

// Continues a hash with a text. No file holds such a hash, so it may change.
inline std::uint64_t extend_hash(std::uint64_t hash, std::string_view text) {
  const auto mix = [&](std::uint64_t word) {
    const __uint128_t product = __uint128_t{hash ^ word ^ 0x2545f4914f6cdd1d} * 0x9e3779b97f4a7c15;
    hash = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  };
  mix(text.size());
  for (std::size_t at = 0; at + 8 < text.size(); at += 8) {
    mix(short_text::load<std::uint64_t>(&text[at]));
  }
  mix(short_text::last_word(text));
  return hash;
}

// A hash of the texts and of where they divide. It may stand in for them: with 64 bits, two of a
// million keys collide in one trace of 30 million.
template <typename... Texts>
std::uint64_t hash_of_texts(Texts... texts) {
  std::uint64_t hash = 0;
  ((hash = extend_hash(hash, texts)), ...);
  return hash;
}

}  // namespace tickline
