#pragma once

// Whether a callback ran long or was called late, and all underruns by their cause.

#include "analysis/why/explainer.hpp"
#include "analysis/why/late_cycles.hpp"

namespace tickline::analysis {

// Measured if the program told the end of its work, and otherwise inferred from the first cause.
// kUnknown if the cycle was not late.
UnderrunCause verdict_on(store::Reader& reader, const LateCycle& late,
                         const Explanation& explanation);

// The underruns of one loop that have one verdict and one first cause.
struct UnderrunGroup {
  UnderrunCause verdict{};
  std::optional<Cause> cause;        // That of the worst.
  Nanos excess_ns = 0;               // Of that cause, in them all.
  std::vector<LateCycle> underruns;  // Worst first.
  std::vector<Nanos> excesses_ns;    // Of that cause, in each.
};

struct UnderrunSurvey {
  std::int64_t underruns = 0;
  std::int64_t examined = 0;
  std::optional<LateCycle> worst;
  std::vector<UnderrunGroup> groups;  // By their excess, largest first.
};

// It examines the worst `examine`, or as many as a fixed amount of work allows.
UnderrunSurvey survey_underruns(store::Reader& reader, Explainer& explainer,
                                const std::vector<LoopSource>& sources, TimeRange range,
                                std::optional<std::size_t> examine);

}  // namespace tickline::analysis
