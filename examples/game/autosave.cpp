#include "autosave.hpp"

#include <algorithm>

namespace game {

void Autosave::start() {
  thread_ = std::jthread([this] {
    TL_THREAD("autosave");
    TL_ZONE("(save)write");
    const std::lock_guard lock(world_mutex_);
    compress();
  });
}

// Stores each body as its distance from the nearest other, found the slow way.
void Autosave::compress() {
  TL_ZONE("(save)compress");
  constexpr int kPasses = 4;
  float total = 0;
  for (int pass = 0; pass < kPasses; ++pass) {
    for (const Body& body : physics_.bodies()) {
      float nearest = kWorldSide * kWorldSide;
      for (const Body& other : physics_.bodies()) {
        if (&other != &body)
          nearest = std::min(nearest, (other.position - body.position).length_squared());
      }
      total += nearest;
    }
  }
  TL_SUBLABEL("%zu bodies, spread %.0f", physics_.bodies().size(), static_cast<double>(total));
}

}  // namespace game
