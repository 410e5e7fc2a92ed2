#include "store/worker_pool.hpp"

#include <sched.h>

#include <algorithm>
#include <csignal>

namespace tickline::store {
namespace {

// The one thread that feeds them cannot keep more busy.
constexpr int kMaxWorkers = 4;

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : kMaxWorkers;
}

}  // namespace

WorkerPool::WorkerPool() {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  for (int i = std::clamp(usable_cores() - 1, 1, kMaxWorkers); i > 0; --i) {
    try {
      threads_.emplace_back([this] {
        while (run_one(true)) {
        }
      });
    } catch (const std::exception&) {
      break;  // wait() does the jobs that no thread takes.
    }
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

std::future<void> WorkerPool::submit(std::function<void()> job) {
  std::packaged_task<void()> task(std::move(job));
  std::future<void> done = task.get_future();
  {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(task));
  }
  changed_.notify_one();
  return done;
}

void WorkerPool::wait(std::future<void>& job) {
  while (!is_done(job) && run_one(false)) {
  }
  job.get();
}

bool WorkerPool::run_one(bool wait_for_one) {
  std::unique_lock lock(mutex_);
  if (wait_for_one) changed_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
  if (stopping_ || jobs_.empty()) return false;
  std::packaged_task<void()> task = std::move(jobs_.front());
  jobs_.pop_front();
  lock.unlock();
  task();
  return true;
}

}  // namespace tickline::store
