#pragma once

// What `why` says about a cycle. The sentences hold the capture's text as it is.

#include "reports/why/underrun_request.hpp"
#include "reports/why/why_words.hpp"

namespace tickline::reports {

Narration narrate(const store::Catalog& catalog, const UnderrunFindings& findings);
// As JSON has it: "on_time", or the name of the cause.
const char* verdict_name(const analysis::LateCycle& late, analysis::UnderrunCause verdict);
// Of a group that has no cause.
const char* no_cause_title(const analysis::UnderrunGroup& group);

}  // namespace tickline::reports
