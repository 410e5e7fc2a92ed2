#include "usage.hpp"

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <string>

namespace photos {
namespace {

std::atomic<std::int64_t> work_ns = 0;

std::int64_t read_ns(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * std::int64_t{1'000'000'000} + time.tv_nsec;
}

std::int64_t peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  std::int64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024;
}

}  // namespace

OwnWork::OwnWork() : start_ns_(read_ns(CLOCK_THREAD_CPUTIME_ID)) {}

OwnWork::~OwnWork() {
  work_ns += read_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns_;
}

Usage::Usage()
    : start_cpu_ns_(read_ns(CLOCK_PROCESS_CPUTIME_ID)),
      start_work_ns_(work_ns),
      start_wall_ns_(read_ns(CLOCK_MONOTONIC)) {}

void Usage::print() const {
  const std::int64_t cpu_ns = read_ns(CLOCK_PROCESS_CPUTIME_ID) - start_cpu_ns_;
  std::printf("usage %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n", cpu_ns,
              work_ns - start_work_ns_, peak_resident_bytes(),
              read_ns(CLOCK_MONOTONIC) - start_wall_ns_);
}

}  // namespace photos
