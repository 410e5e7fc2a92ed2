#pragma once

#include <deque>

#include "analysis/why/explainer.hpp"

namespace tickline::analysis {

struct Hitch {
  const Subject* subject = nullptr;
  SeriesFrame frame;
  Nanos over_budget_ns = 0;
  Nanos cause_excess_ns = 0;  // Of its first cause, once it is in a group.
};

// The hitches that have one first cause.
struct HitchGroup {
  std::optional<Cause> cause;  // That of the worst. None if nothing grew.
  Nanos excess_ns = 0;         // Of that cause, in them all.
  std::vector<Hitch> hitches;  // Worst first.
};

struct HitchQuery {
  TimeRange range;
  std::optional<Nanos> budget_ns;
  // How many of the worst to examine. None: as many as a fixed amount of work allows.
  std::optional<std::size_t> examine;
};

struct HitchSurvey {
  std::int64_t frames = 0;
  std::int64_t hitches = 0;
  std::int64_t examined = 0;
  std::optional<Hitch> worst;      // The furthest over its budget.
  std::vector<HitchGroup> groups;  // By their excess, largest first.
};

HitchSurvey survey_hitches(Explainer& explainer, const std::deque<Subject>& subjects,
                           const HitchQuery& query);

}  // namespace tickline::analysis
