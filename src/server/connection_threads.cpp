#include "server/connection_threads.hpp"

#include <utility>

namespace tickline::server {

void ConnectionThreads::run(std::function<void()> job) {
  std::unique_lock lock(mutex_);
  const bool has_free_thread = busy_threads_ + jobs_.size() < threads_.size();
  if (!has_free_thread && threads_.size() < max_threads_) are_scarce_ = !start_thread();
  if (threads_.empty()) {
    lock.unlock();
    return job();
  }
  jobs_.push_back(std::move(job));
  changed_.notify_one();
}

bool ConnectionThreads::are_scarce() const {
  const std::lock_guard lock(mutex_);
  return are_scarce_;
}

void ConnectionThreads::finish() {
  {
    const std::lock_guard lock(mutex_);
    is_finishing_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

bool ConnectionThreads::start_thread() {
  try {
    threads_.emplace_back([this] { work(); });
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void ConnectionThreads::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return is_finishing_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    ++busy_threads_;
    lock.unlock();
    job();
    lock.lock();
    --busy_threads_;
  }
}

}  // namespace tickline::server
