#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace tickline::store {

// Threads for work that needs no database: encoding and decoding blocks. They take no signals.
class WorkerPool {
 public:
  // One for each core that this process may use beside the caller's, and at least one, but
  // only as many as the system gives.
  WorkerPool();
  // Waits for the jobs that have begun, and drops the rest.
  ~WorkerPool();

  std::size_t size() const { return threads_.size(); }

  // The future passes on what the job throws.
  std::future<void> submit(std::function<void()> job);
  // Waits for a job, and meanwhile runs those that no worker has begun.
  void wait(std::future<void>& job);

 private:
  bool run_one(bool wait_for_one);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::packaged_task<void()>> jobs_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

inline bool is_done(const std::future<void>& job) {
  return job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace tickline::store
