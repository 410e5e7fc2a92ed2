// The clients share one machine, so each pretends to have a clock of its own:
// PHOTOS_CLOCK_HOURS ahead, and PHOTOS_CLOCK_PPM too fast. A real app has no such file.

#include <tickline/remote.h>

#include <cstdlib>
#include <ctime>

namespace {

double setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtod(text, nullptr) : 0;
}

}  // namespace

int64_t tl_own_clock_ns() {
  static const auto offset_ns = static_cast<int64_t>(setting("PHOTOS_CLOCK_HOURS") * 3600e9);
  static const double drift = setting("PHOTOS_CLOCK_PPM") / 1e6;
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const int64_t true_ns = now.tv_sec * int64_t{1'000'000'000} + now.tv_nsec;
  return true_ns + offset_ns + static_cast<int64_t>(drift * static_cast<double>(true_ns));
}
