#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <thread>
#include <tickline/tickline.hpp>
#include <vector>

namespace game {

class JobPool {
 public:
  explicit JobPool(int workers);

  // Runs job(0) to job(count - 1) on the workers, and waits for them all. Jobs must not throw.
  void for_each(std::size_t count, const std::function<void(std::size_t index)>& job);

 private:
  void work(const std::stop_token& stop);

  tickline::Mutex mutex_{"(jobs)queue"};
  tickline::ConditionVariable work_arrived_{"(jobs)work arrived"};
  tickline::ConditionVariable work_finished_{"(jobs)work finished"};
  std::deque<std::function<void()>> queue_;
  std::size_t unfinished_jobs_ = 0;
  std::vector<std::jthread> workers_;  // Last, so that they stop before the rest is destroyed.
};

}  // namespace game
