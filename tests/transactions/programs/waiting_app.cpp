// Three transactions that wait for two callbacks: for all, for any, and until a timeout. The order
// of events is forced, so each critical path is known on any machine.

#include <array>
#include <atomic>
#include <thread>
#include <tickline/transactions.hpp>

namespace {

enum class Wait { kAll, kAny, kTimeout };

void run(const char* name, Wait how) {
  std::atomic<int> turn{0};
  const std::array<int, 2> results{};
  const auto callback = [&](int place) {
    return [&, place] {
      TL_THREAD("worker");
      while (turn != place + 1) std::this_thread::yield();
      {
        TL_ZONE("decode");
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
      tl_signal(&results.at(place));
      ++turn;
    };
  };
  TL_ACTION(name);
  std::thread first(tickline::wrap("first", callback(0), TL_CATEGORY_DISK));
  std::thread second(tickline::wrap("second", callback(1), TL_CATEGORY_SENSOR));
  tl_step wait = tl_wait_begin("results", TL_CATEGORY_QUEUE);
  ++turn;
  first.join();
  second.join();
  const std::array<const void*, 2> objects{results.data(), &results[1]};
  if (how == Wait::kAll) tl_wait_end_all(&wait, objects.data(), objects.size());
  if (how == Wait::kAny) tl_wait_end_any(&wait, objects.data(), objects.size());
  if (how == Wait::kTimeout) tl_wait_timed_out(&wait);
  TL_UI_UPDATE("screen");
}

}  // namespace

int main() {
  run("all", Wait::kAll);
  run("any", Wait::kAny);
  run("timeout", Wait::kTimeout);
}
