#pragma once

#include "analysis/frames/series.hpp"

namespace tickline::analysis {

// The frames of a series that start in a range.
struct FrameSummary {
  Durations durations;
  std::int64_t missing_frames = 0;  // Numbers that are skipped between them.
  std::int64_t hitch_count = 0;
  std::vector<SeriesFrame> hitches;  // The longest `hitch_limit`, in time order.
};

FrameSummary summarise_frames(const FrameSeries& series, TimeRange range, Budget budget,
                              std::size_t hitch_limit);

// The order of hitches, worst first.
inline bool is_longer(const SeriesFrame& a, const SeriesFrame& b) {
  return a.duration_ns != b.duration_ns ? a.duration_ns > b.duration_ns : a.index < b.index;
}

}  // namespace tickline::analysis
