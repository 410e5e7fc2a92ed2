#pragma once

// Perfetto's protobuf traces. A track's descriptor or a clock's snapshot may follow the events that
// need it, and the input may be a pipe, so the packets are kept and gone through a second time:
//
//   PacketReader ─┬─▶ Tracks, Clocks ───────────────┐
//                 └─▶ kept packets ─▶ Sequences ─▶ Translator ─▶ Chrome's pairing and Replay ─▶
//                 Sink

#include <string_view>

#include "formats/input/input.hpp"
#include "model/progress.hpp"
#include "model/sink.hpp"

namespace tickline::formats::perfetto {

// Whether a file with this start is one. The format has no signature, and may start as JSON can.
bool is_trace(std::string_view head);

// As import_trace.
void import_events(Input& input, Sink& sink, const ProgressCallback& progress);

}  // namespace tickline::formats::perfetto
