#pragma once

#include <cstdint>

#include "assets.hpp"
#include "audio.hpp"
#include "autosave.hpp"
#include "guards.hpp"
#include "job_pool.hpp"
#include "physics.hpp"
#include "renderer.hpp"

namespace game {

inline constexpr int kFramesPerSecond = 60;

class Game {
 public:
  Game(std::uint32_t seed, int frames_per_round);

  void start_audio() { audio_.start(); }
  void play_frame(int frame);
  // The same for the same seed and number of frames.
  std::uint32_t checksum() const { return renderer_.checksum(); }

 private:
  void run_script(int frame_of_round);
  void collapse_tower();

  int frames_per_round_;
  Random random_;
  Assets assets_{random_};
  Guards guards_{assets_.load_level(kArena), random_};
  Physics physics_;
  Renderer renderer_;
  JobPool jobs_{2};
  Audio audio_;
  tickline::Mutex world_mutex_{"world"};
  Autosave autosave_{world_mutex_, physics_};
};

}  // namespace game
