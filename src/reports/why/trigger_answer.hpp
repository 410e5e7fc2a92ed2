#pragma once

// Bare `why` on a capture that has triggers.

#include "model/trigger.hpp"
#include "reports/report.hpp"

namespace tickline::reports {

// Puts the trigger before what `explain` gives, and where the threads were unless something was
// late. If `explain` finds nothing to explain, that is said and is no error.
Answer trigger_answer(store::Reader& reader, const Trigger& trigger,
                      const std::function<Answer()>& explain, const Style& style);

// What bare `why` says, without the groups.
Answer why_of_trigger_alone(store::Reader& reader, const Arguments& arguments, const Style& style);

// The fields of two JSON objects that have some, as one.
std::string joined_objects(std::string first, std::string_view second);

}  // namespace tickline::reports
