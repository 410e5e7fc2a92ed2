#pragma once

#include "record/decode/process_context.hpp"

namespace tickline::record {

// The frames of a TlStackRecord's payload, innermost first: a line "function (file:line)" for each,
// and for each inlined function. Nothing on damage.
std::optional<std::string> stack_text(ProcessContext& context,
                                      std::span<const std::uint64_t> payload);

}  // namespace tickline::record
