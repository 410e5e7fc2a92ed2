#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tickline::test {

struct SoundCapture {
  bool is_complete = false;
  bool has_warnings = false;
  std::int64_t processes = 0;
  std::int64_t zones = 0;
  std::int64_t counted_zones = 0;  // See programs/tally.hpp.
  std::int64_t dropped_events = 0;
};

// Expects that the capture opens, passes SQLite's integrity check, and gives the same numbers
// however it is asked. The check may fold its log into it.
std::optional<SoundCapture> expect_sound(const std::string& path);

// The same for a copy of the file without its log.
std::optional<SoundCapture> expect_sound_alone(const std::string& path);

}  // namespace tickline::test
