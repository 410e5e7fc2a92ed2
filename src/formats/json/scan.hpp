#pragma once

// Finds where JSON values end without parsing them, so that a parser gets pieces of bounded size.

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/input/input.hpp"

namespace tickline::formats {

inline bool is_json_space(char byte) {
  return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

struct Scan {
  enum class Outcome { kWhole, kBroken, kOutOfBytes };

  Outcome outcome;
  std::size_t bytes;  // The size of the object, or else how far the scan came.
};

// Scans the object whose '{' starts the text. It checks enough of the grammar to stop soon after a
// lost quote or bracket, instead of running on through the objects that follow.
Scan scan_object(std::string_view text);
// The same for the object that starts the input, of which it consumes nothing. It runs out of bytes
// only at `max_bytes` or at the end of the input.
Scan scan_object(Input& input, std::size_t max_bytes);

// These stream through input of any size, and return false if it ends first.

// Consumes the string that starts the input, and keeps its first bytes, still escaped.
bool skip_string(Input& input, std::string& start);
// Consumes a value, up to the comma or closing bracket that follows it.
bool skip_value(Input& input);

}  // namespace tickline::formats
