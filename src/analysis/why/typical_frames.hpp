#pragma once

#include "analysis/frames/series.hpp"

namespace tickline::analysis {

// What a late frame is held against.
struct Baseline {
  std::vector<SeriesFrame> frames;  // A few, and never the late one.
  Nanos usual_ns = 0;               // The median of those that they were chosen from.
};

// Chooses them among a frame's neighbours that kept the budget, since what a program does in each
// frame changes as it runs. If the frame is as slow as its neighbours, the question is why they all
// are, and it chooses among the half of the series that is closest to the median.
class TypicalFrames {
 public:
  TypicalFrames(const FrameSeries& series, Budget budget);

  Baseline around(const SeriesFrame& frame) const;

 private:
  using Positions = std::vector<std::uint32_t>;  // In frames_, ascending.

  std::vector<SeriesFrame> nearest(const Positions& among, const SeriesFrame& frame) const;
  bool is_slower_than(Nanos usual_ns, const SeriesFrame& frame) const;

  Nanos median_ns_;
  std::vector<SeriesFrame> frames_;  // In time order.
  Positions all_;
  Positions within_budget_;
  Positions near_median_;
};

}  // namespace tickline::analysis
