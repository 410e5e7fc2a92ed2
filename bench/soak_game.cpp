// soak_game MILLISECONDS: a game for the flight recorder to watch. Each frame has 16,000 zones,
// labels that never repeat and a new thread. Thirty frames are late, each later than the last, so
// that files are saved to the end.

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>
#include <tickline/tickline.hpp>

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kHitches = 30;
constexpr auto kFramePeriod = 16ms;
constexpr auto kBudget = 25ms;

void run_frame(int index) {
  TL_ZONEF("frame %d", index);
  std::thread([] { TL_ZONE("job"); }).join();
  for (int system = 0; system < 160; ++system) {
    TL_ZONEF("system %d of frame %d", system, index);
    for (int entity = 0; entity < 99; ++entity) {
      TL_ZONE("entity");
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::chrono::nanoseconds length = std::chrono::milliseconds(std::stoll(argv[1]));
  TL_FRAME_BUDGET("game", std::chrono::nanoseconds(kBudget).count());
  TL_ZONE("main");
  const Clock::time_point start = Clock::now();
  for (int index = 0, hitches = 0; hitches < kHitches; ++index) {
    TL_FRAME("game");
    const Clock::time_point now = Clock::now();
    run_frame(index);
    std::this_thread::sleep_until(now + kFramePeriod);
    if (now - start < length * (hitches + 1) / kHitches) continue;
    TL_ZONE("load");
    std::this_thread::sleep_for(kBudget + length / 60'000 * 4 * ++hitches);
    if (hitches == kHitches / 2) std::fputs("halfway\n", stderr);
  }
  TL_FRAME("game");
}
