#pragma once

#include "formats/input/byte_source.hpp"

namespace tickline::formats {

// Passes over a UTF-8 byte-order mark, or replaces a window on UTF-16 with one on UTF-8. Half a
// surrogate pair becomes a byte that is not UTF-8, for the format's reader to repair and report.
void convert_to_utf8(Window& window);

}  // namespace tickline::formats
