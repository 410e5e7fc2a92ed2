#pragma once

#include "formats/input/byte_source.hpp"

namespace tickline::formats {

// Replaces a window on gzip or zstd data with one on the contents of all its members. Returns false
// for any other data. A stream that is cut off or corrupt ends early and reports damage.
bool decompress(Window& window);
// The same for data that is known to be a zlib stream, which has no signature.
void decompress_zlib(Window& window);

}  // namespace tickline::formats
