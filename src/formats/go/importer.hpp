#pragma once

// Go execution traces, a generation at a time:
//
//   GenerationReader ─▶ Scheduler ─▶ Steps ─▶ Delivery ─▶ Sink
//
// Nothing of a generation is delivered until the scheduler has replayed all of it, so a damaged
// one leaves no trace. Meanwhile the scheduler works on the next, on a thread of its own.

#include <string_view>

#include "formats/input/input.hpp"
#include "formats/wanted.hpp"
#include "model/progress.hpp"
#include "model/sink.hpp"

namespace tickline::formats::go {

// How the traces of every version start.
inline constexpr std::string_view kMagic = "go 1.";

// As import_trace.
void import_events(Input& input, Sink& sink, const ProgressCallback& progress, Wanted wanted = {});

}  // namespace tickline::formats::go
