#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace tickline::formats::chrome {

// Continues a hash with a text. It is inline because most texts here are a few bytes long.
inline std::uint64_t extend_hash(std::uint64_t hash, std::string_view text) {
  const auto mix = [&](std::uint64_t word) {
    const __uint128_t product = __uint128_t{hash ^ word ^ 0x2545f4914f6cdd1d} * 0x9e3779b97f4a7c15;
    hash = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  };
  mix(text.size());
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    mix(word);
  }
  std::uint64_t tail = 0;
  for (const char byte : text) tail = tail << 8 | static_cast<unsigned char>(byte);
  mix(tail);
  return hash;
}

// A hash of the texts and of where they divide. It may stand in for them: with 64 bits, two of a
// million keys collide in one trace of 30 million.
template <typename... Texts>
std::uint64_t hash_of(Texts... texts) {
  std::uint64_t hash = 0;
  ((hash = extend_hash(hash, texts)), ...);
  return hash;
}

}  // namespace tickline::formats::chrome
