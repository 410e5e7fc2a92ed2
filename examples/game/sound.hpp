#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace game {

inline constexpr int kMixerHertz = 48000;

// Mono samples at the mixer's rate.
using Sound = std::vector<float>;

// The bytes of a WAV file that holds a fading tone.
std::string synthesize_wav(float pitch_hertz, float seconds);
// Takes only files made by synthesize_wav.
Sound decode_wav(std::string_view bytes);
Sound slow_down(const Sound& sound, int times);

}  // namespace game
