#include "task_queue.hpp"

#include <tickline/tickline.hpp>

namespace photos {

TaskQueue::TaskQueue(const std::string& name, int thread_count) {
  for (int started = 0; started < thread_count; ++started) {
    threads_.emplace_back([this, name](const std::stop_token& stop) {
      TL_THREAD(name);
      work(stop);
    });
  }
}

void TaskQueue::post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
  task_arrived_.notify_one();
}

void TaskQueue::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (task_arrived_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace photos
