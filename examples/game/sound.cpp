#include "sound.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <tickline/tickline.hpp>

namespace game {
namespace {

constexpr int kFileHertz = 22050;
constexpr std::size_t kHeaderBytes = 44;
constexpr int kFilterRadius = 8;
constexpr float kPi = std::numbers::pi_v<float>;

std::string little_endian(std::uint32_t value, int bytes) {
  std::string text;
  for (int byte = 0; byte < bytes; ++byte) text += static_cast<char>(value >> (8 * byte));
  return text;
}

float sinc(float x) {
  return x == 0 ? 1 : std::sin(kPi * x) / (kPi * x);
}

// A Lanczos filter.
Sound resample(const std::vector<float>& input, int input_hertz) {
  Sound output(input.size() * kMixerHertz / input_hertz);
  for (std::size_t index = 0; index < output.size(); ++index) {
    const double position = static_cast<double>(index) * input_hertz / kMixerHertz;
    const int nearest = static_cast<int>(position);
    const int last = std::min(nearest + kFilterRadius, static_cast<int>(input.size()) - 1);
    for (int tap = std::max(nearest - kFilterRadius + 1, 0); tap <= last; ++tap) {
      const auto distance = static_cast<float>(position - tap);
      output[index] += input[tap] * sinc(distance) * sinc(distance / kFilterRadius);
    }
  }
  return output;
}

}  // namespace

std::string synthesize_wav(float pitch_hertz, float seconds) {
  std::string samples(static_cast<std::size_t>(seconds * kFileHertz), '\0');
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const float time = static_cast<float>(index) / kFileHertz;
    const float level = std::sin(2 * kPi * pitch_hertz * time) * (1 - time / seconds);
    samples[index] = static_cast<char>(std::lround(128 + 127 * level));
  }
  // One channel of unsigned 8-bit PCM.
  const std::string format = little_endian(1, 2) + little_endian(1, 2) +
                             little_endian(kFileHertz, 4) + little_endian(kFileHertz, 4) +
                             little_endian(1, 2) + little_endian(8, 2);
  const auto chunk = [](const char* tag, const std::string& body) {
    return tag + little_endian(body.size(), 4) + body;
  };
  return chunk("RIFF", "WAVE" + chunk("fmt ", format) + chunk("data", samples));
}

Sound decode_wav(std::string_view bytes) {
  TL_ZONE("(assets)decode");
  std::vector<float> samples;
  for (const char byte : bytes.substr(kHeaderBytes)) {
    samples.push_back(static_cast<float>(static_cast<unsigned char>(byte) - 128) / 128);
  }
  TL_ZONE("(assets)resample");
  return resample(samples, kFileHertz);
}

Sound slow_down(const Sound& sound, int times) {
  TL_ZONE("(audio)slow down");
  return resample(sound, kMixerHertz / times);
}

}  // namespace game
