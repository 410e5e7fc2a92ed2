#pragma once

#include <cstdint>
#include <vector>

#include "guards.hpp"
#include "physics.hpp"

namespace game {

// Draws the world into a grey image in memory.
class Renderer {
 public:
  void draw(const std::vector<Body>& bodies, const std::vector<Guard>& guards);
  std::uint32_t checksum() const;

 private:
  static constexpr int kPixelsPerCell = 4;
  static constexpr int kSidePixels = kWorldSide * kPixelsPerCell;

  void fade();
  void draw_disc(Vec2 centre, std::uint8_t brightness);

  std::vector<std::uint8_t> pixels_ = std::vector<std::uint8_t>(kSidePixels * kSidePixels);
};

}  // namespace game
