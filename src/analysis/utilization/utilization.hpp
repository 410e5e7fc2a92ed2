#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "analysis/utilization/minimum.hpp"
#include "analysis/utilization/processors.hpp"
#include "analysis/utilization/sweep.hpp"

namespace tickline::analysis {

// What a series is about.
struct SeriesOwner {
  ProcessId process{};
  std::optional<TrackId> track;  // In the view per processor, if that one has a track.
  std::vector<ProcessorCount> counts;
  std::int64_t most_processors = 1;
};

struct WindowCauses {
  // The share of the window that each source took. With its utilization they add up to 1.
  std::array<double, kPauseSources> shares{};
  // Of the source that took the most, the pause that covers the most of the window.
  std::optional<PauseInterval> main_pause;
};

// The series of one choice of sources. It does not change, and needs its Reader no longer.
class Utilization {
 public:
  Utilization(store::Reader& reader, const UtilizationChoice& choice);

  // None if nothing has pauses, or if the range misses all that has.
  std::span<const Series> series() const { return series_; }
  const SeriesOwner& owner(std::size_t series) const { return owners_[series]; }
  const GatheredPauses& pauses() const { return pauses_; }
  const std::vector<Warning>& warnings() const { return warnings_; }
  bool has_pauses() const;
  // Over all series, by their length.
  double mean() const;
  std::size_t size_bytes() const;

  WindowCauses causes(const Window& window) const;

 private:
  void add_whole(const ProcessProcessors& processors, std::optional<std::int64_t> fixed_count,
                 PauseSweep& sweep);
  void add_each(const store::Catalog& catalog, const ProcessProcessors& processors,
                PauseSweep& sweep);

  GatheredPauses pauses_;
  std::size_t track_count_;
  bool is_per_processor_;
  std::vector<Series> series_;
  std::vector<SeriesOwner> owners_;
  std::size_t steps_ = 0;
  std::vector<Warning> warnings_;
};

// Why the series may be better than the truth, or an empty text.
std::string utilization_doubt(store::Reader& reader, const UtilizationChoice& choice,
                              const Utilization& utilization);

}  // namespace tickline::analysis
