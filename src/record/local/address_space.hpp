#pragma once

// The recorder maps the buffer and the names of every process, so its own `ulimit -v` bounds them.

#include <cstdint>

namespace tickline::record {

// The usual one, or less, so that a process takes at most about an eighth of the limit.
std::uint64_t default_buffer_bytes();
// Under a limit that lowers that, keeps malloc from reserving 64 MiB for each thread. Call it
// before any thread starts.
void spare_address_space();

}  // namespace tickline::record
