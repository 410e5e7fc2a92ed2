#pragma once

#include <charconv>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/definitions.hpp"
#include "model/events.hpp"

namespace tickline::formats {

// In quotes. Nothing that could command a terminal or end a line stays as it is.
void append_quoted(std::string& out, std::string_view text);

inline void append_integer(std::string& out, std::int64_t number) {
  char digits[24];
  out.append(digits, std::to_chars(digits, std::end(digits), number).ptr - digits);
}

// It reads back as the same real, never as an integer. NaN and the infinities become texts.
void append_real(std::string& out, double number);

// Appends attributes to a list whose brackets are the caller's, with commas where they are needed.
class AttributeText {
 public:
  enum class Style {
    kPlain,  // "key":value
    kOtlp,   // {"key":"key","value":{"intValue":"1"}}
  };

  AttributeText(std::string& out, Style style) : out_(out), style_(style) {}

  // Any key, as it is.
  void add(const Attribute& attribute) { write("", attribute); }
  void add_users(std::span<const Attribute> attributes);
  // See notes.hpp.
  void note(const Attribute& attribute);
  void note_unless_empty(std::string_view key, std::string_view text) {
    if (!text.empty()) note({key, text});
  }
  void note_if(std::string_view key, bool is_set) {
    if (is_set) note({key, true});
  }
  void note_site(const Site& site);

 private:
  void write(std::string_view prefix, const Attribute& attribute);

  std::string& out_;
  Style style_;
};

}  // namespace tickline::formats
