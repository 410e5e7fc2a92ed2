#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tickline::server {

// Serves connections on threads that start only when they are needed, since each stack counts
// against `ulimit -v`. It makes do with those that the system gives, even none.
class ConnectionThreads {
 public:
  explicit ConnectionThreads(std::size_t max_threads) : max_threads_(max_threads) {}
  ConnectionThreads(const ConnectionThreads&) = delete;
  ConnectionThreads& operator=(const ConnectionThreads&) = delete;
  ~ConnectionThreads() { finish(); }

  // The job waits for a thread. If there is none at all, it runs here.
  void run(std::function<void()> job);
  // The last thread that was needed did not start, so a job should not keep its own for long.
  bool are_scarce() const;
  // Waits for all the jobs.
  void finish();

 private:
  bool start_thread();
  void work();

  std::size_t max_threads_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::size_t busy_threads_ = 0;
  bool are_scarce_ = false;
  bool is_finishing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace tickline::server
