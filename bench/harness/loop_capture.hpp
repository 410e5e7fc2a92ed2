#pragma once

#include <cstdint>
#include <string>

namespace tickline::bench {

inline constexpr std::int64_t kCyclesPerSecond = 250;
inline constexpr std::int64_t kCyclesPerUnderrun = 5000;

// The loop jitters, reports a drifting latency every second, and now and then waits long for a
// lock. Its thread's states are there too, as in any recording.
void write_loop_capture(const std::string& path, std::int64_t cycles);

}  // namespace tickline::bench
