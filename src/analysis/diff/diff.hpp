#pragma once

#include <array>
#include <optional>
#include <vector>

#include "analysis/diff/change.hpp"
#include "analysis/diff/profile.hpp"

namespace tickline::analysis {

enum class DiffStatus {
  kUp,
  kDown,
  kMixed,  // One percentile, or the mean, rose and another fell.
  kMoreCalls,
  kFewerCalls,
  kNew,
  kGone,
  kUnclear,  // Something moved, but that may be noise.
  kSame,
};

// It points into the two profiles.
struct DiffRow {
  const SeriesName* name = nullptr;
  const SeriesProfile* before = nullptr;  // None if it is new.
  const SeriesProfile* after = nullptr;   // None if it is gone.
  DiffStatus status = DiffStatus::kSame;
  std::array<Change, kComparedPercentiles.size()> changes;
  Change mean;
  Change calls;  // Of a zone.
  // Of a zone, the self time that it gained; of a frame set, the time that its frames gained.
  double impact_ns = 0;
  bool group_was_off = false;
};

struct Diff {
  // What has changed, is new or is gone comes first, then what is unclear; each by impact.
  std::vector<DiffRow> zones;
  std::vector<DiffRow> frame_sets;
  std::vector<DiffRow> counters;
  // The median, over zones, of the change in their medians. None if there are few.
  std::optional<double> common_change;
  std::vector<Warning> before_warnings;
  std::vector<Warning> after_warnings;
};

Diff diff_of(const Profile& before, const Profile& after, double threshold);

}  // namespace tickline::analysis
