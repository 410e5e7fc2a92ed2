#include "bench/workload/instrumentation.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <thread>

#include "bench/loopback_only.hpp"

namespace tickline::bench {

#ifdef TRACY_ENABLE

namespace {

void refuse_open_network() {
  if (is_loopback_only()) return;
  std::fputs("Tracy would broadcast on this network; use `make bench TRACY=PREFIX`.\n", stderr);
  _exit(2);
}

// Tracy starts in a static constructor, and only this section runs before all of those.
[[gnu::used, gnu::section(".preinit_array")]] void (*const kGuard)() = refuse_open_network;

}  // namespace

void expect_recorder() {
  tracy::SetThreadName("main");
  for (int waited_ms = 0; !TracyIsConnected; ++waited_ms) {
    if (waited_ms == 30'000) throw std::runtime_error("tracy-capture did not connect");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

#else

void expect_recorder() {
  TL_THREAD("main");
  if (!tl_is_recording()) throw std::runtime_error("no recorder is attached");
}

#endif

}  // namespace tickline::bench
