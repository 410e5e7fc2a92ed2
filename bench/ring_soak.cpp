// A game that keeps a ring and saves it now and then: ring_soak FRAMES FOLDER

#include <unistd.h>

#include <tickline/flight.h>
#include <tickline/remote.h>
#include <tickline/start.h>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <tickline/tickline.hpp>

namespace {

constexpr int kZonesPerFrame = 1000;
constexpr int kSaves = 20;
// Enough to fill the ring three times.
constexpr long kWarmUpFrames = 600;

double resident_bytes() {
  std::ifstream sizes("/proc/self/statm");
  double all_pages = 0;
  double resident_pages = 0;
  sizes >> all_pages >> resident_pages;
  return resident_pages * getpagesize();
}

double cpu_ns(clockid_t clock) {
  timespec used{};
  clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) * 1e9 + static_cast<double>(used.tv_nsec);
}

double sender_cpu_ns() {
  return cpu_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_ns(CLOCK_THREAD_CPUTIME_ID);
}

// Returns the most memory that it saw.
double play(long frames, long frames_per_save) {
  double most_bytes = 0;
  for (long frame = 1; frame <= frames; ++frame) {
    for (int zone = 0; zone < kZonesPerFrame; ++zone) {
      TL_ZONE("work");
    }
    TL_FRAME("game");
    if (frame % frames_per_save == 0) tl_trigger("soak");
    if (frame % 100 == 0 || frame == frames) most_bytes = std::max(most_bytes, resident_bytes());
    usleep(1000);
  }
  return most_bytes;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const long frames = std::max<long>(std::strtol(argv[1], nullptr, 10), kSaves);
  const double before_bytes = resident_bytes();
  tl_start_options options = tl_start_defaults();
  options.folder = argv[2];
  options.keep_bytes = 1 << 20;
  options.buffer_bytes = 1 << 20;
  options.after_ns = 0;
  options.max_files = 3;
  if (tl_start_recording(&options) != TL_START_OK) return 2;

  const double early_bytes = play(kWarmUpFrames, kWarmUpFrames / 4);
  const double early_cpu_ns = sender_cpu_ns();
  const double late_bytes = play(frames, frames / kSaves);
  const auto zones = static_cast<double>(frames * kZonesPerFrame);
  std::printf("before_bytes %.0f\nearly_bytes %.0f\nlate_bytes %.0f\nzones %.0f\ncpu_ns %f\n",
              before_bytes, early_bytes, late_bytes, zones, sender_cpu_ns() - early_cpu_ns);
  std::printf("max_files %.0f\n", static_cast<double>(options.max_files));
  tl_spool_finish_file();
}
