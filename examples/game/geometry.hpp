#pragma once

#include <random>

namespace game {

// The world is a square of unit cells.
inline constexpr int kWorldSide = 128;
inline constexpr int kWorldCells = kWorldSide * kWorldSide;

struct Vec2 {
  float x = 0;
  float y = 0;

  Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
  Vec2 operator*(float factor) const { return {x * factor, y * factor}; }
  float length_squared() const { return x * x + y * y; }
};

inline int cell_at(int column, int row) {
  return row * kWorldSide + column;
}

inline Vec2 centre_of(int cell) {
  const int row = cell / kWorldSide;
  return {static_cast<float>(cell % kWorldSide) + 0.5F, static_cast<float>(row) + 0.5F};
}

using Random = std::mt19937;

// Each coordinate is within `reach` of 0.
inline Vec2 random_offset(Random& random, float reach) {
  std::uniform_real_distribution<float> coordinate(-reach, reach);
  return {coordinate(random), coordinate(random)};
}

}  // namespace game
