// A loop that allocates and sleeps in one of its cycles. Its period is so long that it is never
// late.

#include <chrono>
#include <thread>
#include <tickline/tickline.hpp>

int main() {
  TL_THREAD("audio");
  static char block[4096];
  for (int cycle = 0; cycle < 20; ++cycle) {
    TL_CYCLE_FRAMES("(audio)mixer", nullptr, 48000 * 3600, 48000);
    if (cycle == 15) {
      TL_ZONE("decode");
      TL_ALLOC("voices", block, sizeof block);
      TL_ZONE_STALL("read");
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    std::this_thread::yield();
    TL_CYCLE_END("(audio)mixer", nullptr);
    TL_ZONE_IDLE("wait for the device");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  TL_FREE("voices", block);
  // Enough to fill several chunks.
  for (int cycle = 0; cycle < 50'000; ++cycle) TL_CYCLE("burst", 0);
}
