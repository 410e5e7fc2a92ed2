#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <tickline/transactions.hpp>

#include "runtime/programs/scenario.hpp"

// A pool of one thread that knows nothing of transactions. It fails if a job leaves anything
// behind.
class Pool {
 public:
  explicit Pool(const char* name) : thread_([this, name] { serve(name); }) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    post(nullptr);
    thread_.join();
  }

  void post(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    has_job_.notify_one();
  }

 private:
  void serve(const char* name) {
    TL_THREAD(name);
    while (const std::function<void()> job = take()) {
      job();
      require(tl_current_context().trace_low == 0, "a job left its context");
      require(tl_zone_depth() == 0, "a job left a zone");
    }
  }

  std::function<void()> take() {
    std::unique_lock lock(mutex_);
    has_job_.wait(lock, [this] { return !jobs_.empty(); });
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

  std::mutex mutex_;
  std::condition_variable has_job_;
  std::deque<std::function<void()>> jobs_;
  std::thread thread_;
};
