#include "game.hpp"

#include <tickline/tickline.hpp>

namespace game {
namespace {

constexpr int kCrates = 3000;
constexpr int kRubblePieces = 1000;
constexpr int kFramesPerFootstep = 20;
constexpr Vec2 kCentre{kWorldSide / 2.0F, kWorldSide / 2.0F};

}  // namespace

Game::Game(std::uint32_t seed, int frames_per_round)
    : frames_per_round_(frames_per_round), random_(seed) {
  // The announcer is missing from this list: that is the bug behind one of the hitches.
  for (const char* name : {kFootstep, kSiren, kRumble}) assets_.load_sound(name);
  for (int crate = 0; crate < kCrates; ++crate) {
    physics_.add({.position = kCentre + random_offset(random_, kCentre.x),
                  .velocity = random_offset(random_, 8)});
  }
}

void Game::play_frame(int frame) {
  TL_ZONE("(game)frame");
  if (frame % frames_per_round_ == frames_per_round_ * 7 / 8) {
    TL_MARKER("autosave");
    autosave_.start();
  }
  const std::lock_guard lock(world_mutex_);
  run_script(frame % frames_per_round_);
  guards_.update(jobs_, random_);
  physics_.step(1.0F / kFramesPerSecond);
  renderer_.draw(physics_.bodies(), guards_.all());
}

void Game::run_script(int frame_of_round) {
  TL_ZONE("(game)script");
  if (frame_of_round == 0) assets_.unload_sound(kOvertime);
  if (frame_of_round % kFramesPerFootstep == 0) audio_.play(assets_.sound(kFootstep));

  if (frame_of_round == frames_per_round_ / 4) {
    TL_MARKER("alarm");
    audio_.play(assets_.sound(kSiren));
    guards_.raise_alarm(random_);
  }
  if (frame_of_round == frames_per_round_ * 3 / 8) {
    TL_MARKER("slow motion");
    audio_.play_in_slow_motion(assets_.sound(kSiren));
  }
  if (frame_of_round == frames_per_round_ / 2) {
    TL_MARKER("collapse");
    audio_.play(assets_.sound(kRumble));
    collapse_tower();
  }
  if (frame_of_round == frames_per_round_ * 3 / 4) {
    TL_MARKER("overtime");
    audio_.play(assets_.sound(kOvertime));
  }
}

void Game::collapse_tower() {
  TL_MESSAGE("(physics)the tower broke into %d pieces", kRubblePieces);
  for (int piece = 0; piece < kRubblePieces; ++piece) {
    physics_.add({.position = kCentre + random_offset(random_, 1),
                  .velocity = random_offset(random_, 30),
                  .steps_to_live = kFramesPerSecond / 2});
  }
}

}  // namespace game
