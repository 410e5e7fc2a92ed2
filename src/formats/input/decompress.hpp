#pragma once

#include "formats/input/byte_source.hpp"

namespace tickline::formats {

// Replaces a window on gzip or zstd data with one on the contents of all its members. Returns false
// for any other data. A stream that is cut off or corrupt ends early and reports damage.
bool decompress(Window& window);

}  // namespace tickline::formats
