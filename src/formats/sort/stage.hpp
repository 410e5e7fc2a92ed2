#pragma once

#include <cstdint>
#include <string_view>

#include "model/progress.hpp"

namespace tickline::formats {

// Reports the progress of a stage that takes a known number of steps.
class Stage {
 public:
  Stage(const ProgressCallback& progress, std::string_view name, std::uint64_t step_count)
      : progress_(progress), name_(name), step_count_(step_count) {}

  void step() {
    constexpr std::uint64_t kStepsBetweenReports = 16384;
    if (done_count_++ % kStepsBetweenReports != 0) return;
    progress_(name_, static_cast<double>(done_count_) / static_cast<double>(step_count_));
  }

 private:
  const ProgressCallback& progress_;
  std::string_view name_;
  std::uint64_t step_count_;
  std::uint64_t done_count_ = 0;
};

}  // namespace tickline::formats
