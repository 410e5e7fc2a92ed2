#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "store/reader.hpp"

namespace tickline::analysis {

// A stat over the frames of its own set. In a program without frames, each sample stands for one.
struct CounterRow {
  PlotId plot{};
  std::int64_t frames = 0;
  double mean = 0;
  Number min;
  Number max;
  Number last;
  double calls = 0;  // Of a time: the mean for a frame.
  std::int64_t max_calls = 0;
  std::optional<double> capacity_bytes;  // Of a memory stat's pool, in the last frame.
};

double as_real(Number number);
// The nearest whole number within the range of times.
std::int64_t nearest(double value);

// The wanted counters, accumulators, memory stats and times, over the frames that start in the
// range, by group, path and name. One that has no frame there is left out.
std::vector<CounterRow> counter_rows(store::Reader& reader, TimeRange range,
                                     const std::function<bool(const Plot&)>& is_wanted);

}  // namespace tickline::analysis
