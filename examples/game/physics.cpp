#include "physics.hpp"

#include <algorithm>
#include <cmath>

#include "stats.hpp"

namespace game {
namespace {

constexpr int kSolverPasses = 12;
constexpr float kStiffness = 0.002F;  // The share of an overlap that one pass removes.

// Bodies stay out of the outermost cells, so every cell with a body has eight neighbours.
void bounce(float& position, float& velocity) {
  const float inside = std::clamp(position, 1.5F, kWorldSide - 1.5F);
  if (inside != position) velocity = -velocity;
  position = inside;
}

}  // namespace

void Physics::step(float seconds) {
  TL_ZONE_IN(Physics, "(physics)step");
  integrate(seconds);
  find_contacts();
  solve();
  TL_PLOT("(physics)bodies", bodies_.size());
  TL_PLOT("(physics)contacts", contacts_.size());
  TL_COUNTER_ADD(Physics, "contact visits", kSolverPasses * contacts_.size());
  TL_PLOT_AS("(memory)contacts", contacts_.capacity() * sizeof(Contact), TL_UNIT_BYTES);
}

void Physics::integrate(float seconds) {
  TL_ZONE_IN(Physics, "(physics)integrate");
  std::erase_if(bodies_, [](const Body& body) { return body.steps_to_live == 0; });
  for (Body& body : bodies_) {
    if (body.steps_to_live > 0) --body.steps_to_live;
    body.position = body.position + body.velocity * seconds;
    bounce(body.position.x, body.velocity.x);
    bounce(body.position.y, body.velocity.y);
  }
}

void Physics::find_contacts() {
  TL_ZONE_IN(Physics, "(physics)find contacts");
  contacts_.clear();
  for (auto& cell : bodies_by_cell_) cell.clear();
  for (std::uint32_t index = 0; index < bodies_.size(); ++index) {
    const Vec2 position = bodies_[index].position;
    const int cell = cell_at(static_cast<int>(position.x), static_cast<int>(position.y));
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
      const int offset = cell_at(neighbour % 3 - 1, neighbour / 3 - 1);
      for (const std::uint32_t other : bodies_by_cell_[cell + offset]) {
        if ((bodies_[other].position - position).length_squared() < 1) {
          contacts_.push_back({other, index});
        }
      }
    }
    bodies_by_cell_[cell].push_back(index);
  }
}

void Physics::solve() {
  TL_ZONE_IN(Physics, "(physics)solve");
  for (int pass = 0; pass < kSolverPasses; ++pass) {
    for (const Contact contact : contacts_) {
      Vec2& first = bodies_[contact.first].position;
      Vec2& second = bodies_[contact.second].position;
      const float distance = std::sqrt((second - first).length_squared());
      if (distance >= 1 || distance == 0) continue;
      const Vec2 push = (second - first) * (kStiffness * (1 - distance) / distance);
      first = first - push;
      second = second + push;
    }
  }
}

}  // namespace game
