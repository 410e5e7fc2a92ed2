#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace photos {

// Threads that run tasks in order. It knows nothing of transactions: tickline::wrap carries them.
class TaskQueue {
 public:
  TaskQueue(const std::string& name, int thread_count);

  // The task must not throw. It still runs if the queue is being destroyed.
  void post(std::function<void()> task);

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any task_arrived_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;  // Last, so that they stop before the rest is destroyed.
};

}  // namespace photos
