#pragma once

// How JSON, SQL and users spell the parts of a transaction.

#include <optional>
#include <string>
#include <string_view>

#include "model/steps.hpp"

namespace tickline {

const char* category_name(Category category);
const char* kind_name(StepKind kind);

// Lower-case hexadecimal, with 32 and 16 digits.
std::string trace_id_text(TraceId trace);
std::string step_id_text(StepId step);
// From 1 to 32 hexadecimal digits in either case.
std::optional<TraceId> parse_trace_id(std::string_view text);

}  // namespace tickline
