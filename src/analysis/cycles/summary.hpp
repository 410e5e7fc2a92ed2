#pragma once

// All that `tickline cycles` says about one loop, in memory that does not grow with its length.

#include <set>

#include "analysis/cycles/record.hpp"
#include "analysis/cycles/violations.hpp"
#include "analysis/cycles/wake_ups.hpp"

namespace tickline::analysis {

// What is kept of a cycle that stands out.
struct CycleEvent {
  CycleClass kind{};
  UnderrunCause cause{};
  TrackId track{};
  std::int64_t index = 0;
  Nanos start_ns = 0;
  Nanos duration_ns = 0;
  Nanos period_ns = 0;
  std::optional<Nanos> work_ns;
};

// The violations of one kind and name.
struct ViolationGroup {
  std::string name;
  std::int64_t count = 0;
  Nanos total_ns = 0;
  std::int64_t total_bytes = 0;
  Violation worst;                 // The longest, or the largest; the first of equals.
  std::vector<SiteId> worst_path;  // The zones around its start, outermost first.
};

// How the loop did in one of the equal parts of a range.
struct TrendPoint {
  CycleEvent longest;
  Nanos min_ns = INT64_MAX;
  std::optional<double> max_load;
  Pass busiest;  // It has that load.
};

struct SummaryRequest {
  TimeRange range;
  std::optional<Nanos> every_ns;
  ByMeasure<std::optional<Bins>> bins;
  std::size_t list_limit = 1;
  std::size_t trend_points = 0;
};

struct LoopSummary {
  explicit LoopSummary(const SummaryRequest& request)
      : events(request.list_limit),
        reported_underruns_ns(request.list_limit),
        wake_ups(request.range, request.list_limit, request.every_ns) {}

  Nanos period_ns = 0;  // The median. 0 if no cycle has a deadline.
  bool does_period_vary = false;
  std::int64_t frame_count = 0;  // Of the latest pass, if the program gave them.
  std::int64_t sample_rate_hz = 0;
  std::set<TrackId> tracks;
  ByMeasure<ValueRange> values;  // Only of latency and warm-up.

  CycleRecord total;
  std::vector<CycleRecord> stretches;  // With `every_ns`: those that hold something.
  Newest<CycleEvent> events;           // Underruns, overruns and unknown cycles.
  Newest<Nanos> reported_underruns_ns;
  WakeUps wake_ups;
  std::vector<ViolationGroup> violations;  // By their time, and then by their count.
  std::vector<TrendPoint> trend;           // Without the parts that have no classified cycle.

  std::int64_t violation_count() const;
};

// Throws a RequestError if `every_ns` makes too many stretches.
LoopSummary summarise_loop(store::Reader& reader, const LoopSource& source,
                           const SummaryRequest& request);

}  // namespace tickline::analysis
