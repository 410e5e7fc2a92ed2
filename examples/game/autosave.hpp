#pragma once

#include <thread>
#include <tickline/tickline.hpp>

#include "physics.hpp"

namespace game {

// Saves the bodies on a thread of its own, but holds the world's lock all the while.
class Autosave {
 public:
  Autosave(tickline::Mutex& world_mutex, const Physics& physics)
      : world_mutex_(world_mutex), physics_(physics) {}

  void start();

 private:
  void compress();

  tickline::Mutex& world_mutex_;
  const Physics& physics_;
  std::jthread thread_;
};

}  // namespace game
