#include "photo.hpp"

#include <cmath>
#include <random>

namespace photos {

Thumbnail take_photo(std::uint32_t seed) {
  std::minstd_rand random(seed * 2654435761U);
  std::uniform_real_distribution<float> draw(-1, 1);
  Thumbnail photo{};
  for (int channel = 0; channel < kChannels; ++channel) {
    const float across = draw(random), down = draw(random), phase = 3 * draw(random);
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        const float wave =
            std::sin(phase + across * static_cast<float>(x) + down * static_cast<float>(y));
        photo[(y * kSide + x) * kChannels + channel] = static_cast<std::uint8_t>(128 + 127 * wave);
      }
    }
  }
  return photo;
}

}  // namespace photos
