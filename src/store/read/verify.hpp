#pragma once

#include "store/reader.hpp"

namespace tickline::store {

std::int64_t capture_bytes(Reader& reader);

// Reads the whole file: SQLite's structure and the checksum of every blob. Throws if either is
// wrong.
void verify(Reader& reader);

}  // namespace tickline::store
