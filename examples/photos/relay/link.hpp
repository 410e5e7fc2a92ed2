#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace photos {

// One direction of a client's simulated network. All its connections share the bandwidth.
class Direction {
 public:
  Direction(double base_ms, double jitter_ms, double kbit_per_s, std::uint64_t seed);

  // For one message: the base delay, and an even draw from none to all of the jitter.
  std::int64_t draw_delay_ns();
  // When the last of these bytes has been sent, after all that came before them.
  std::int64_t transmit(std::int64_t arrival_ns, std::size_t size_bytes);

 private:
  double base_ns_;
  double jitter_ns_;
  double ns_per_byte_;
  std::int64_t busy_until_ns_ = 0;
  std::mt19937_64 random_;
};

struct Link {
  std::string network;
  std::string device;
  Direction up;
  Direction down;
};

// See links.txt.
std::vector<Link> read_links(const std::string& path, std::uint64_t seed);

}  // namespace photos
