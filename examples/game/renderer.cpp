#include "renderer.hpp"

#include <algorithm>

#include "stats.hpp"

namespace game {

void Renderer::draw(const std::vector<Body>& bodies, const std::vector<Guard>& guards) {
  TL_ZONE_IN(Render, "(render)draw");
  fade();
  {
    TL_ZONE_IN(Render, "(render)bodies");
    for (const Body& body : bodies) {
      TL_ZONE_IN(Bodies, "(render)body");
      draw_disc(body.position, 160);
    }
  }
  {
    TL_ZONE_IN(Render, "(render)guards");
    for (const Guard& guard : guards) draw_disc(centre_of(guard.cell), 255);
  }
}

// Blurs and dims the last image, which leaves trails.
void Renderer::fade() {
  TL_ZONE_IN(Render, "(render)fade");
  for (std::size_t index = 0; index + kSidePixels < pixels_.size(); ++index) {
    pixels_[index] = (pixels_[index] + pixels_[index + 1] + pixels_[index + kSidePixels]) / 4;
  }
}

void Renderer::draw_disc(Vec2 centre, std::uint8_t brightness) {
  static constexpr int kRadius = kPixelsPerCell / 2;
  const auto to_pixel = [](float coordinate) {
    return std::clamp(static_cast<int>(coordinate * kPixelsPerCell), kRadius,
                      kSidePixels - 1 - kRadius);
  };
  const int middle = to_pixel(centre.y) * kSidePixels + to_pixel(centre.x);
  for (int y = -kRadius; y <= kRadius; ++y) {
    for (int x = -kRadius; x <= kRadius; ++x) {
      if (x * x + y * y <= kRadius * kRadius) pixels_[middle + y * kSidePixels + x] = brightness;
    }
  }
}

std::uint32_t Renderer::checksum() const {
  std::uint32_t sum = 0;
  for (const std::uint8_t pixel : pixels_) sum = sum * 31 + pixel;
  return sum;
}

}  // namespace game
