#pragma once

#include <cstdint>
#include <vector>

#include "geometry.hpp"

namespace game {

// A disc that is one cell wide.
struct Body {
  Vec2 position;
  Vec2 velocity;
  int steps_to_live = -1;  // Negative: for ever.
};

class Physics {
 public:
  void add(const Body& body) { bodies_.push_back(body); }
  void step(float seconds);
  const std::vector<Body>& bodies() const { return bodies_; }

 private:
  struct Contact {
    std::uint32_t first;
    std::uint32_t second;
  };

  void integrate(float seconds);
  void find_contacts();
  void solve();

  std::vector<Body> bodies_;
  std::vector<Contact> contacts_;
  std::vector<std::vector<std::uint32_t>> bodies_by_cell_{kWorldCells};
};

}  // namespace game
