// Leaks a block, lets two threads take two locks in opposite orders, and is killed once they hang.

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <string>
#include <thread>
#include <tickline/mutex.hpp>
#include <tickline/tickline.hpp>

namespace {

tickline::Mutex world{"world"};
tickline::Mutex assets{"assets"};
std::atomic<int> holders{0};
std::array<std::atomic<pid_t>, 2> thread_ids;

void take_both(tickline::Mutex& first, tickline::Mutex& second) {
  const std::lock_guard outer(first);
  thread_ids.at(holders++) = gettid();
  while (holders < 2) std::this_thread::yield();
  const std::lock_guard inner(second);
}

bool is_blocked(pid_t thread) {
  std::ifstream file("/proc/self/task/" + std::to_string(thread) + "/stat");
  std::string stat;
  std::getline(file, stat);
  return stat.find(") S ") != std::string::npos;
}

}  // namespace

int main() {
  static std::array<char, 2> blocks;
  TL_ALLOC_AS("heap", blocks.data(), 100, "freed");
  TL_ALLOC_AS("heap", &blocks[1], 30, "leaked");
  TL_FREE("heap", blocks.data());
  const std::jthread saver([] {
    TL_THREAD("saver");
    TL_ZONE("save");
    take_both(world, assets);
  });
  const std::jthread loader([] {
    TL_THREAD("loader");
    TL_ZONE("load");
    take_both(assets, world);
  });
  // Once it holds its first lock, a thread sleeps only on the second.
  for (const std::atomic<pid_t>& thread : thread_ids) {
    while (thread == 0 || !is_blocked(thread)) std::this_thread::yield();
  }
  return std::raise(SIGKILL);
}
