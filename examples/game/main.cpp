#include <algorithm>
#include <atomic>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <optional>
#include <string_view>
#include <thread>
#include <tickline/tickline.hpp>

#include "game.hpp"

namespace {

using Clock = std::chrono::steady_clock;

constexpr int kFramesPerRound = 300;
constexpr std::chrono::nanoseconds kFrameBudget(1'000'000'000 / game::kFramesPerSecond);

struct Options {
  int frames = kFramesPerRound;
  int seed = 1;
};

std::atomic<bool> quit_requested = false;

std::optional<Options> parse_options(int argc, char** argv) {
  Options options;
  for (int index = 1; index < argc; index += 2) {
    const std::string_view name = argv[index];
    if (index + 1 == argc || (name != "--frames" && name != "--seed")) return std::nullopt;
    const std::string_view text = argv[index + 1];
    const char* const text_end = text.data() + text.size();
    int& value = name == "--frames" ? options.frames : options.seed;
    const auto [end, error] = std::from_chars(text.data(), text_end, value);
    if (error != std::errc{} || end != text_end) return std::nullopt;
  }
  if (options.frames < 1) return std::nullopt;
  return options;
}

void play(const Options& options) {
  TL_FRAME_BUDGET("render", kFrameBudget.count() * 5 / 4);  // A wake-up may be a little late.
  game::Game game(options.seed, std::min(options.frames, kFramesPerRound));
  int frame = 0;
  int late_frames = 0;
  auto deadline = Clock::now();
  TL_FRAME("render");
  // Counters follow the set that is marked first, so the audio thread starts after that.
  game.start_audio();
  for (; frame < options.frames && !quit_requested; ++frame) {
    deadline += kFrameBudget;
    game.play_frame(frame);
    if (Clock::now() > deadline) {
      ++late_frames;
      deadline = Clock::now();  // Hurrying to catch up would make a second stutter.
    }
    std::this_thread::sleep_until(deadline);
    TL_FRAME("render");
  }
  std::printf("Played %d frames, %d of them late. Checksum %08x\n", frame, late_frames,
              game.checksum());
}

}  // namespace

int main(int argc, char** argv) {
  TL_THREAD("main");
  const std::optional<Options> options = parse_options(argc, argv);
  if (!options) {
    std::fputs("usage: game [--frames N] [--seed N]\n", stderr);
    return 2;
  }
  for (const int number : {SIGINT, SIGTERM})
    std::signal(number, [](int) { quit_requested = true; });
  try {
    play(*options);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "game: %s\n", error.what());
    return 1;
  }
}
