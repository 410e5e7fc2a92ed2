#pragma once

#include "analysis/cycles/summary.hpp"
#include "analysis/why/underruns.hpp"
#include "reports/cycles/loop_request.hpp"
#include "reports/why/why_choice.hpp"

namespace tickline::reports {

// What the options of `why` lead to in loops.
struct UnderrunFindings {
  std::vector<analysis::LoopSource> sources;
  std::optional<analysis::LateCycle> late;  // None if there is no underrun to explain.
  analysis::Explanation explanation;
  analysis::UnderrunCause verdict{};
  std::vector<analysis::Violation> violations;  // In the work of `late`.

  // If no cycle was chosen. There is a summary for each source.
  std::optional<analysis::UnderrunSurvey> survey;
  std::vector<analysis::LoopSummary> summaries;
  bool shows_groups = true;
};

// What a trigger names is explained in place of the worst.
void investigate_underruns(store::Reader& reader, const LoopRequest& loops, const WhyChoice& choice,
                           UnderrunFindings& findings, const Trigger* trigger = nullptr);

}  // namespace tickline::reports
