#pragma once

#include <cstdint>
#include <string>

namespace tickline::bench {

// Both return the number of zones: at least the one asked for.

// Eight threads with nested slices, whose names are interned.
std::int64_t write_perfetto_trace(const std::string& path, std::int64_t zones);
// One goroutine with regions, in generations of a fixed size.
std::int64_t write_go_trace(const std::string& path, std::int64_t zones);

}  // namespace tickline::bench
