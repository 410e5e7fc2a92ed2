#pragma once

#include <array>
#include <memory>
#include <thread>
#include <tickline/tickline.hpp>
#include <vector>

#include "sound.hpp"

namespace game {

// Mixes a buffer on its own thread each time that a sound card would ask for one.
class Audio {
 public:
  void start();

  void play(std::shared_ptr<const Sound> sound);
  void play_in_slow_motion(std::shared_ptr<const Sound> sound);

 private:
  static constexpr std::size_t kBufferSamples = 256;
  static constexpr int kSlowMotionTimes = 3;

  struct Voice {
    std::shared_ptr<const Sound> sound;
    std::size_t next_sample = 0;
  };

  void run(const std::stop_token& stop);
  void start_slow_voice();
  void mix();
  void add_echo();

  tickline::Mutex mutex_{"(audio)voices"};
  std::vector<Voice> voices_;                  // Guarded by mutex_.
  std::shared_ptr<const Sound> to_slow_down_;  // Guarded by mutex_.
  std::array<float, kBufferSamples> buffer_{};
  std::vector<float> echo_ = std::vector<float>(kMixerHertz / 4);
  std::size_t echo_position_ = 0;
  std::jthread thread_;  // Last, so that it stops before the rest is destroyed.
};

}  // namespace game
