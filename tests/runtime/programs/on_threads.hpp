#pragma once

#include <thread>
#include <vector>

// Runs `work(index)` on each, and waits for them all.
template <typename Work>
void on_threads(int count, Work work) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) threads.emplace_back(work, index);
  for (std::thread& thread : threads) thread.join();
}
