// Begins things and never ends them: leaks WHAT COUNT [THREADS]

#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <tickline/tickline.hpp>

namespace {

void leak(std::string_view what, std::uint64_t count) {
  for (std::uint64_t index = 1; index <= count; ++index) {
    if (what == "zones") {
      TL_ENTER("leaked");
    } else if (what == "pauses") {
      TL_ENTER_PAUSE(pause, "leaked", TL_PAUSE_STOP, TL_SCOPE_THREAD);
      (void)pause;
    } else {
      TL_SPAN_BEGIN("leaked", index);
    }
  }
}

// Each thread starts the next, and the last ends the process, so no thread closes its zones early.
void leak_on_threads(std::string_view what, std::uint64_t count, int threads) {
  if (threads == 0) {
    TL_ENTER("after");
    TL_LEAVE();
    TL_SPAN_BEGIN("after", 0);
    TL_SPAN_END(0);
    std::_Exit(0);
  }
  leak(what, count);
  std::thread(leak_on_threads, what, count, threads - 1).join();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  leak_on_threads(argv[1], std::strtoull(argv[2], nullptr, 10), argc > 3 ? std::atoi(argv[3]) : 1);
}
