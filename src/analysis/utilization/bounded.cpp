// The worst window that is longer than the size has both edges at steps, since otherwise one edge
// could move without making it better. It is found by Dinkelbach's iteration: take the stretch that
// exceeds a level by the most, raise the level to that stretch's mean, and repeat.

#include <cmath>
#include <optional>

#include "analysis/utilization/minimum.hpp"

namespace tickline::analysis {
namespace {

struct Stretch {
  Loss loss = 0;
  Nanos duration_ns = 0;
};

// Of the stretches between two steps that last at least window_ns, the one whose loss is the
// furthest over what the level would lose. None if all stay under it.
std::optional<Stretch> most_over(const Series& series, Nanos window_ns, Level level) {
  const auto surplus_at = [&](const Series::Cursor& cursor) {
    return cursor.loss_before() - loss_of(level, cursor.time_ns() - series.start_ns());
  };
  Series::Cursor left(series);
  Series::Cursor right(series);
  Loss least_surplus = 0;
  Nanos least_at_ns = series.start_ns();
  Loss record = -1;
  Nanos record_ns = 0;
  while (!right.is_at_end()) {
    // The best stretch ends with a step that is over the level.
    const bool may_end = right.level() >= level;
    right.next();
    const Nanos latest_start_ns = right.time_ns() - window_ns;
    if ((!may_end && !right.is_at_end()) || latest_start_ns < series.start_ns()) continue;
    for (; left.time_ns() <= latest_start_ns; left.next()) {
      const Loss surplus = surplus_at(left);
      if (surplus >= least_surplus) continue;
      least_surplus = surplus;
      least_at_ns = left.time_ns();
    }
    const Loss excess = surplus_at(right) - least_surplus;
    if (excess <= record) continue;
    record = excess;
    record_ns = right.time_ns() - least_at_ns;
  }
  if (record < 0) return std::nullopt;
  return Stretch{record + loss_of(level, record_ns), record_ns};
}

}  // namespace

double bounded_utilization(std::span<const Series> all, Nanos window_ns, double mmu) {
  double least = mmu;
  // The mean level of the worst window so far, rounded down.
  auto reached = static_cast<Level>(std::floor((1 - mmu) * kFullLevel));
  for (const Series& series : all) {
    if (series.length_ns() <= window_ns) continue;
    while (reached < series.peak().level) {
      const std::optional<Stretch> worse = most_over(series, window_ns, reached + 1);
      if (!worse) break;
      reached = static_cast<Level>(worse->loss / worse->duration_ns);
      least = std::min(least, utilization_of(worse->loss, worse->duration_ns));
    }
  }
  return least;
}

}  // namespace tickline::analysis
