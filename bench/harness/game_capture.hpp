#pragma once

#include <cstdint>
#include <string>

namespace tickline::bench {

// Writes what a recording of the game workload would hold, without spinning for its leaves.
// Returns the number of zones: at least the one asked for, since the last pass is whole.
std::int64_t write_game_capture(const std::string& path, std::int64_t zones);

}  // namespace tickline::bench
