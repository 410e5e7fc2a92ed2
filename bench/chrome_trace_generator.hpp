#pragma once

#include <cstdint>
#include <string>

namespace tickline::bench {

// Writes a Chrome trace of at least this size and returns the number of its zones, which all
// finish and nest. Neighbours in the file are far apart in time. A size always gives the same file.
std::int64_t write_unsorted_chrome_trace(const std::string& path, std::uint64_t size_bytes);

}  // namespace tickline::bench
