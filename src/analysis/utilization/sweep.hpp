#pragma once

#include <span>
#include <vector>

#include "analysis/utilization/pauses.hpp"
#include "analysis/utilization/series.hpp"

namespace tickline::analysis {

// From this time on there are this many processors.
struct ProcessorCount {
  Nanos time_ns = 0;
  std::int64_t count = 1;
};

// Turns pauses into a series. A processor is lost while any pause takes it, and overlapping ones
// count once. There is one processor before the first count, and never fewer.
class PauseSweep {
 public:
  explicit PauseSweep(std::size_t track_count) : depths_(track_count) {}

  // Pauses and counts are in time order, and may lie outside the range, which has a length.
  Series run(std::span<const PauseInterval> pauses, std::span<const ProcessorCount> counts,
             TimeRange range);

 private:
  struct Open {
    Nanos end_ns;
    const PauseInterval* pause;
  };

  void change(const PauseInterval& pause, int by);
  Level level(std::int64_t processors) const;

  std::vector<std::int64_t> depths_;  // Of each track. All are 0 between runs.
  std::int64_t stops_ = 0;
  std::int64_t lost_tracks_ = 0;
};

}  // namespace tickline::analysis
