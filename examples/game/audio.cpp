#include "audio.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "stats.hpp"

namespace game {

void Audio::start() {
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Audio::play(std::shared_ptr<const Sound> sound) {
  const std::lock_guard lock(mutex_);
  voices_.push_back({std::move(sound)});
}

void Audio::play_in_slow_motion(std::shared_ptr<const Sound> sound) {
  const std::lock_guard lock(mutex_);
  to_slow_down_ = std::move(sound);
}

void Audio::run(const std::stop_token& stop) {
  // This also prepares the thread's buffer, so that the first deadline does not pay for it.
  TL_THREAD("audio");
  constexpr std::chrono::nanoseconds kPeriod(kBufferSamples * 1'000'000'000 / kMixerHertz);
  auto deadline = std::chrono::steady_clock::now();
  TL_FRAME_BUDGET("audio", kPeriod.count());
  do {
    TL_CYCLE_FRAMES("mixer", this, kBufferSamples, kMixerHertz);
    start_slow_voice();
    // The sleep between two buffers belongs to neither, so these frames have a begin and an end.
    TL_FRAME_BEGIN("audio");
    mix();
    add_echo();
    TL_FRAME_END("audio");
    TL_PLOT_AS("(audio)peak", 100 * std::ranges::max(buffer_), TL_UNIT_PERCENT);
    TL_CYCLE_END("mixer", this);
    deadline += kPeriod;
    // A sound card does not ask again for the buffers that it has missed.
    if (const auto now = std::chrono::steady_clock::now(); now > deadline + kPeriod) {
      TL_CYCLE_UNDERRUN("mixer", this);
      deadline = now + kPeriod;
    }
    std::this_thread::sleep_until(deadline);
  } while (!stop.stop_requested());
}

// The bug behind the glitch: this work, and its allocation, belong on another thread.
void Audio::start_slow_voice() {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Sound> sound = std::move(to_slow_down_);
  lock.unlock();
  if (!sound) return;
  const auto* slow = new Sound(slow_down(*sound, kSlowMotionTimes));
  TL_ALLOC("(memory)effects", slow, slow->size() * sizeof(Sound::value_type));
  play({slow, [](const Sound* unused) {
          TL_FREE("(memory)effects", unused);
          delete unused;
        }});
}

void Audio::mix() {
  TL_ZONE_IN(Audio, "(audio)mix");
  buffer_.fill(0);
  const std::lock_guard lock(mutex_);
  for (Voice& voice : voices_) {
    const std::size_t count = std::min(kBufferSamples, voice.sound->size() - voice.next_sample);
    for (std::size_t index = 0; index < count; ++index) {
      buffer_[index] += (*voice.sound)[voice.next_sample++];
    }
  }
  std::erase_if(voices_,
                [](const Voice& voice) { return voice.next_sample == voice.sound->size(); });
  TL_PLOT("(audio)voices", voices_.size());
}

void Audio::add_echo() {
  TL_ZONE_IN(Audio, "(audio)echo");
  for (float& sample : buffer_) {
    sample = std::tanh(sample + 0.4F * echo_[echo_position_]);
    echo_[echo_position_] = sample;
    echo_position_ = (echo_position_ + 1) % echo_.size();
  }
}

}  // namespace game
