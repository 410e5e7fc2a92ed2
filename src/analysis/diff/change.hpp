#pragma once

// Tells a change from noise. docs/gates.md explains the rule.

#include <optional>

#include "analysis/diff/profile.hpp"

namespace tickline::analysis {

// Other work on a machine can halve a program's speed. This many times slower is more than that.
inline constexpr double kBeyondABusyMachine = 2.5;

enum class Verdict {
  kSame,      // It moved by no more than the threshold.
  kTooFew,    // It moved by more, but there are too few values to judge it.
  kChance,    // It moved by more, but other values from the same distribution could do that.
  kUnsteady,  // It moved by more than chance, but a disturbance of the machine could do that.
  kUp,
  kDown,
};

struct Change {
  std::optional<double> share;  // 0.3 is 30% more. None if it moved away from 0.
  Verdict verdict = Verdict::kSame;

  bool is_sure() const { return verdict == Verdict::kUp || verdict == Verdict::kDown; }
};

std::optional<double> share_of_change(double before, double after);

// Of kComparedPercentiles[percentile]. The threshold is a share, too.
Change percentile_change(const SeriesProfile& before, const SeriesProfile& after,
                         std::size_t percentile, double threshold);

Change mean_change(const SeriesProfile& before, const SeriesProfile& after, double threshold);

// `scale` is how many times longer the later run is.
Change count_change(std::int64_t before, std::int64_t after, double scale, double threshold);

}  // namespace tickline::analysis
