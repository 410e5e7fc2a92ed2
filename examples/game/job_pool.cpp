#include "job_pool.hpp"

#include <string>
#include <tickline/tickline.hpp>

namespace game {

JobPool::JobPool(int workers) {
  for (int number = 1; number <= workers; ++number) {
    workers_.emplace_back([this, number](const std::stop_token& stop) {
      TL_THREAD("worker " + std::to_string(number));
      work(stop);
    });
  }
}

void JobPool::for_each(std::size_t count, const std::function<void(std::size_t)>& job) {
  TL_ZONE_STALL("(jobs)wait");
  std::unique_lock lock(mutex_);
  for (std::size_t index = 0; index < count; ++index) {
    queue_.emplace_back([&job, index] { job(index); });
  }
  unfinished_jobs_ += count;
  work_arrived_.notify_all();
  work_finished_.wait(lock, [this] { return unfinished_jobs_ == 0; });
}

void JobPool::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (work_arrived_.wait(lock, stop, [this] { return !queue_.empty(); })) {
    const std::function<void()> job = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    job();
    lock.lock();
    if (--unfinished_jobs_ == 0) work_finished_.notify_all();
  }
}

}  // namespace game
