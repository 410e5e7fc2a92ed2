#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace game {

class JobPool {
 public:
  explicit JobPool(int workers);

  // Runs job(0) to job(count - 1) on the workers, and waits for them all. Jobs must not throw.
  void for_each(std::size_t count, const std::function<void(std::size_t index)>& job);

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any work_arrived_;
  std::condition_variable work_finished_;
  std::deque<std::function<void()>> queue_;
  std::size_t unfinished_jobs_ = 0;
  std::vector<std::jthread> workers_;  // Last, so that they stop before the rest is destroyed.
};

}  // namespace game
