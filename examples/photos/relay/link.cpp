#include "link.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace photos {

Direction::Direction(double base_ms, double jitter_ms, double kbit_per_s, std::uint64_t seed)
    : base_ns_(base_ms * 1e6),
      jitter_ns_(jitter_ms * 1e6),
      ns_per_byte_(8e6 / kbit_per_s),
      random_(seed) {}

std::int64_t Direction::draw_delay_ns() {
  return static_cast<std::int64_t>(base_ns_ +
                                   jitter_ns_ * std::uniform_real_distribution()(random_));
}

std::int64_t Direction::transmit(std::int64_t arrival_ns, std::size_t size_bytes) {
  busy_until_ns_ = std::max(busy_until_ns_, arrival_ns) +
                   static_cast<std::int64_t>(ns_per_byte_ * static_cast<double>(size_bytes));
  return busy_until_ns_;
}

std::vector<Link> read_links(const std::string& path, std::uint64_t seed) {
  std::ifstream file(path);
  std::mt19937_64 seeds(seed);
  std::vector<Link> links;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    std::istringstream fields(line);
    std::string network, device;
    double base_ms = 0, up_jitter_ms = 0, down_jitter_ms = 0, up_kbit = 0, down_kbit = 0;
    fields >> network >> device >> base_ms >> up_jitter_ms >> down_jitter_ms >> up_kbit >>
        down_kbit;
    if (!fields || std::min({base_ms, up_jitter_ms, down_jitter_ms}) < 0 ||
        std::max({base_ms, up_jitter_ms, down_jitter_ms}) > 1e6 ||
        std::min(up_kbit, down_kbit) < 1) {
      throw std::runtime_error(path + ": not a link: " += line);
    }
    links.push_back({network,
                     device,
                     {base_ms, up_jitter_ms, up_kbit, seeds()},
                     {base_ms, down_jitter_ms, down_kbit, seeds()}});
  }
  if (links.empty()) throw std::runtime_error(path + ": cannot read any link");
  return links;
}

}  // namespace photos
