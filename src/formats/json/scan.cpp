#include "formats/json/scan.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace tickline::formats {
namespace {

constexpr std::size_t kKeptStringBytes = 64;

// The index of the first quote or backslash from `at` on; at least the text's size if there is
// none.
inline std::size_t find_quote_or_backslash(std::string_view text, std::size_t at) {
#ifdef __SSE2__
  for (; at + sizeof(__m128i) <= text.size(); at += sizeof(__m128i)) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + at));
    const auto found = static_cast<unsigned>(_mm_movemask_epi8(_mm_or_si128(
        _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')), _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')))));
    if (found != 0) return at + std::countr_zero(found);
  }
#endif
  if constexpr (std::endian::native == std::endian::little) {
    constexpr std::uint64_t kOnes = 0x0101010101010101;
    for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
      std::memcpy(&word, text.data() + at, sizeof word);
      // A match becomes a zero byte; subtracting 1 sets the top bit of the first such byte.
      const std::uint64_t quotes = word ^ (kOnes * '"');
      const std::uint64_t backslashes = word ^ (kOnes * '\\');
      const std::uint64_t found =
          ((quotes - kOnes) | (backslashes - kOnes)) & ~word & (kOnes * 0x80);
      if (found != 0) return at + std::countr_zero(found) / 8;
    }
  }
  while (at < text.size() && text[at] != '"' && text[at] != '\\') ++at;
  return at;
}

// The brackets that are open. Only the kinds of the outermost are known, so depth costs no memory.
class Brackets {
 public:
  bool empty() const { return depth_ == 0; }
  bool may_be_in(bool array) const {
    return depth_ > kKnownDepth || (arrays_ & 1) == std::uint64_t{array};
  }
  void open(bool array) {
    if (++depth_ <= kKnownDepth) arrays_ = arrays_ << 1 | std::uint64_t{array};
  }
  void close() {
    if (depth_-- <= kKnownDepth) arrays_ >>= 1;
  }

 private:
  static constexpr std::size_t kKnownDepth = 64;

  std::size_t depth_ = 0;
  std::uint64_t arrays_ = 0;
};

}  // namespace

Scan scan_object(std::string_view text) {
  enum class After { kSeparator, kColon, kWord, kValue };
  Brackets brackets;
  brackets.open(false);
  After after = After::kSeparator;
  std::size_t at = 1;
  // It mostly follows a value at once, and here the processor can foresee it.
  const auto take_separator = [&] {
    if (at >= text.size() || (text[at] != ':' && text[at] != ',')) return;
    after = text[at++] == ':' ? After::kColon : After::kSeparator;
  };
  while (at < text.size()) {
    const char byte = text[at++];
    if (byte == '"') {
      if (after >= After::kWord) return {Scan::Outcome::kBroken, at};
      at = find_quote_or_backslash(text, at);
      while (at < text.size() && text[at] == '\\') at = find_quote_or_backslash(text, at + 2);
      ++at;
      after = After::kValue;
      take_separator();
    } else if (byte == ':' || byte == ',') {
      if (after < After::kWord) return {Scan::Outcome::kBroken, at};
      after = byte == ':' ? After::kColon : After::kSeparator;
    } else if (byte == '{' || byte == '[') {
      if (after != After::kColon && (after != After::kSeparator || !brackets.may_be_in(true))) {
        return {Scan::Outcome::kBroken, at};
      }
      brackets.open(byte == '[');
      after = After::kSeparator;
    } else if (byte == '}' || byte == ']') {
      if (!brackets.may_be_in(byte == ']')) return {Scan::Outcome::kBroken, at};
      brackets.close();
      if (brackets.empty()) return {Scan::Outcome::kWhole, at};
      after = After::kValue;
    } else if (!is_json_space(byte)) {
      if (after == After::kValue) return {Scan::Outcome::kBroken, at};
      after = After::kWord;
      while (at < text.size() && text[at] >= '-' && text[at] <= '9') ++at;
      take_separator();
    }
  }
  return {Scan::Outcome::kOutOfBytes, text.size()};
}

Scan scan_object(Input& input, std::size_t max_bytes) {
  for (std::size_t wanted_bytes = 1;;) {
    const std::string_view text = input.peek(wanted_bytes).substr(0, max_bytes);
    const Scan scan = scan_object(text);
    if (scan.outcome != Scan::Outcome::kOutOfBytes || text.size() < wanted_bytes ||
        text.size() == max_bytes) {
      return scan;
    }
    wanted_bytes = std::min(2 * text.size(), max_bytes);
  }
}

bool skip_string(Input& input, std::string& start) {
  start.clear();
  input.consume(1);
  while (true) {
    const std::string_view text = input.peek(2);
    const std::size_t plain = find_quote_or_backslash(text, 0);
    start += text.substr(0, std::min(plain, kKeptStringBytes - start.size()));
    if (plain > 0) {
      input.consume(plain);
    } else if (text.starts_with('"')) {
      input.consume(1);
      return true;
    } else if (text.size() >= 2) {
      input.consume(2);
    } else {
      input.consume(text.size());
      return false;
    }
  }
}

bool skip_value(Input& input) {
  std::uint64_t depth = 0;
  std::string ignored;
  for (std::string_view text = input.peek(); !text.empty(); text = input.peek()) {
    if (text[0] == '"') {
      if (!skip_string(input, ignored)) return false;
      continue;
    }
    const bool closes = text[0] == '}' || text[0] == ']';
    if (depth == 0 && (closes || text[0] == ',')) return true;
    if (closes) --depth;
    if (text[0] == '{' || text[0] == '[') ++depth;
    input.consume(1);
  }
  return false;
}

}  // namespace tickline::formats
