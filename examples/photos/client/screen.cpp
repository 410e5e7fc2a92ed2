#include "screen.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "../common/usage.hpp"

namespace photos {
namespace {

int width_of(const std::string& device) {
  if (device == "budget") return 720;
  if (device == "phone") return 1080;
  if (device == "tablet") return 1440;
  throw std::runtime_error("unknown device " + device);
}

int hue_of(const Thumbnail& pixels) {
  double sums[kChannels] = {};
  for (std::size_t at = 0; at < pixels.size(); ++at) sums[at % kChannels] += pixels[at];
  const auto [red, green, blue] = sums;
  return static_cast<int>(1000 * std::atan2(std::sqrt(3) * (green - blue), 2 * red - green - blue));
}

// From 0 for all of the first to 256 for all of the second. Red and blue share one multiplication.
std::uint32_t blend(std::uint32_t first, std::uint32_t second, std::uint32_t share) {
  const auto part = [&](std::uint32_t mask) {
    return ((first & mask) * (256 - share) + (second & mask) * share) >> 8 & mask;
  };
  return part(0xff00ff) | part(0x00ff00);
}

std::uint32_t pixel_at(const Thumbnail& photo, int x, int y) {
  const std::uint8_t* pixel = &photo[(y * kSide + x) * kChannels];
  return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}

}  // namespace

std::vector<Result> parse_results(std::string_view body) {
  const OwnWork work;
  std::vector<Result> results;
  for (; body.size() >= kResultBytes; body.remove_prefix(kResultBytes)) {
    const std::string_view title = body.substr(0, kTitleBytes);
    Result result{std::string(title.substr(0, title.find_last_not_of(' ') + 1))};
    std::ranges::copy(body.substr(kTitleBytes, sizeof(Thumbnail)), result.pixels.begin());
    result.hue = hue_of(result.pixels);
    results.push_back(std::move(result));
  }
  std::ranges::sort(results, {}, &Result::hue);
  return results;
}

Screen::Screen(const std::string& device)
    : width_(width_of(device)),
      height_(width_ * 16 / 9),
      pixels_(static_cast<std::size_t>(width_) * height_) {}

void Screen::draw(const std::vector<Result>& results) {
  const OwnWork work;
  std::ranges::fill(pixels_, 0);
  const auto count = static_cast<int>(results.size());
  int columns = 1;
  while (columns < width_ && columns * (height_ / (width_ / columns)) < count) ++columns;
  const int side = width_ / columns;
  for (int at = 0; at < std::min(count, columns * (height_ / side)); ++at) {
    draw_tile(results[at].pixels, at % columns * side, at / columns * side, side);
  }
}

// Bilinear scaling, with 8 bits of fraction.
void Screen::draw_tile(const Thumbnail& photo, int left, int top, int side) {
  const int step = ((kSide - 1) << 16) / side;
  for (int y = 0; y < side; ++y) {
    const int from_y = y * step >> 8;
    std::uint32_t row[kSide];
    for (int x = 0; x < kSide; ++x) {
      row[x] = blend(pixel_at(photo, x, from_y >> 8), pixel_at(photo, x, (from_y >> 8) + 1),
                     from_y & 255);
    }
    std::uint32_t* out = &pixels_[static_cast<std::size_t>(top + y) * width_ + left];
    for (int x = 0; x < side; ++x) {
      const int from_x = x * step >> 8;
      out[x] = blend(row[from_x >> 8], row[(from_x >> 8) + 1], from_x & 255);
    }
  }
}

}  // namespace photos
