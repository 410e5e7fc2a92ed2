#pragma once

// For the benchmark, which compares a build with tracking and one without. The app's own work
// varies by more than tracking costs, so it is timed apart and left out of that comparison.

#include <cstdint>

namespace photos {

// Counts the thread's CPU time in its scope as the app's own work. No Tickline call may be in it.
class OwnWork {
 public:
  OwnWork();
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
  ~OwnWork();

 private:
  std::int64_t start_ns_;
};

// What all threads have used since it was made.
class Usage {
 public:
  Usage();

  // "usage  CPU ns  own work's ns  peak resident bytes  wall ns", on stdout.
  void print() const;

 private:
  std::int64_t start_cpu_ns_;
  std::int64_t start_work_ns_;
  std::int64_t start_wall_ns_;
};

}  // namespace photos
