#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/diff/distribution.hpp"
#include "analysis/diff/series.hpp"

namespace tickline::analysis {

struct ComparedPercentile {
  const char* key;
  std::int64_t parts_per_million;
  double threshold_factor;  // Tails move more from run to run.
};

inline constexpr std::array<ComparedPercentile, 3> kComparedPercentiles{
    {{"p50", 500'000, 1}, {"p90", 900'000, 2}, {"p99", 990'000, 4}}};

// A run is cut into this many equal times, to see whether a change lasts.
inline constexpr std::size_t kRunParts = 8;

inline constexpr double kDeviationsAt95 = 1.96;

struct Interval {
  double low = 0;
  double high = 0;
};

// A percentile or the mean of one run.
struct Estimate {
  RankedValue value;
  std::optional<Interval> likely;  // At 95%. None if there are too few values to bound it.
  std::array<double, kRunParts> by_part{};
};

struct SeriesProfile {
  PlotUnit unit = PlotUnit::kNanoseconds;
  PlotKind kind = PlotKind::kSamples;  // Of a counter.
  std::int64_t count = 0;
  double sum = 0;
  double min = 0;
  double max = 0;
  Nanos self_ns = 0;  // Of a zone.
  std::array<bool, kRunParts> is_in_part{};
  std::array<Estimate, kComparedPercentiles.size()> percentiles;
  Estimate mean;
};

using SeriesProfiles = std::map<SeriesName, SeriesProfile>;

// What a diff needs to know of one run. Each series in it has a value.
struct Profile {
  SeriesProfiles zones;
  SeriesProfiles frame_sets;
  SeriesProfiles counters;
  Nanos duration_ns = 0;
  std::map<SeriesName, std::int64_t> frame_counts;  // Whatever the filter.
  std::optional<SeriesName> first_frame_set;
  std::vector<Group> groups;
  std::vector<Warning> warnings;
};

struct ProfileQuery {
  store::Selection selection;  // Its tracks choose among zones only.
  std::function<bool(const SeriesName&)> is_wanted;
};

Profile profile_of(store::Reader& reader, const ProfileQuery& query);

}  // namespace tickline::analysis
