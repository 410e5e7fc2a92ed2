#pragma once

#include "record/decode/process_context.hpp"

namespace tickline::record {

// Adds the marker of a kTlRecordTrigger. Returns false on damage.
bool decode_trigger(ProcessContext& context, std::span<const std::uint64_t> payload, TrackId track,
                    Nanos time_ns);

}  // namespace tickline::record
