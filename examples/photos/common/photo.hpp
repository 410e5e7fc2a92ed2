#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace photos {

inline constexpr int kSide = 16;
inline constexpr int kChannels = 3;
using Thumbnail = std::array<std::uint8_t, std::size_t{kSide} * kSide * kChannels>;

// A search sends a thumbnail. Its answer has a padded title and a thumbnail for each photo.
inline constexpr std::size_t kTitleBytes = 32;
inline constexpr std::size_t kResultBytes = kTitleBytes + sizeof(Thumbnail);

// A made-up picture: a few waves of colour.
Thumbnail take_photo(std::uint32_t seed);

}  // namespace photos
