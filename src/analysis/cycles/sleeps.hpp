#pragma once

// The sleeps that the scheduler saw while a thread worked for a loop. A thread has two states for
// each cycle, so finding them is a third of a loop's analysis.

#include <algorithm>

#include "analysis/cycles/violations.hpp"
#include "store/worker_pool.hpp"

namespace tickline::analysis {

// The windows of one track, which are apart and ascending.
class Windows {
 public:
  explicit Windows(std::span<const WorkWindow> all) : all_(all) {}

  TimeRange extent() const { return {all_.front().range.from_ns, all_.back().range.to_ns}; }

  // The one that holds the time, or null. Fastest if the times rise.
  const WorkWindow* at(Nanos time_ns) {
    const auto is_over = [&](const WorkWindow& window) { return window.range.to_ns <= time_ns; };
    if (next_ < all_.size() && is_over(all_[next_])) ++next_;
    if ((next_ < all_.size() && is_over(all_[next_])) || (next_ > 0 && !is_over(all_[next_ - 1])))
      next_ = std::ranges::partition_point(all_, is_over) - all_.begin();
    return next_ < all_.size() && all_[next_].range.contains(time_ns) ? &all_[next_] : nullptr;
  }

 private:
  std::span<const WorkWindow> all_;
  std::size_t next_ = 0;
};

class SleepScan {
 public:
  SleepScan(store::Reader& reader, TrackId track, Windows windows);

  // Optional: hands the work to another core. The pool must stop before this or its windows go.
  void begin(store::WorkerPool& workers);
  std::vector<Violation> take();

 private:
  void scan(store::ByteSpan blob);

  store::Reader& reader_;
  TrackId track_;
  ClockId clock_;
  Windows windows_;
  std::vector<store::BlockRef> blocks_;
  std::vector<Violation> found_;
  store::WorkerPool* workers_ = nullptr;
  std::future<void> job_;
};

}  // namespace tickline::analysis
