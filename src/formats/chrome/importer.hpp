#pragma once

// Chrome Trace Event JSON. Events may come in any order, so nothing is delivered until all is read:
//
//   EventFinder ─▶ EventParser ─┬──────────────────────────────────┬─▶ timeline ─▶ Replay ─▶ Sink
//                               └─▶ halves (B, E, b, e) ─▶ pairing ─┘
//
// The halves and the timeline are external sorts. Pairing first means that Replay knows the end of
// every zone at its begin, which it needs to nest B and E with X.

#include "formats/input/input.hpp"
#include "model/progress.hpp"
#include "model/sink.hpp"

namespace tickline::formats::chrome {

// As import_trace, for input that is decoded as text.
void import_events(Input& input, Sink& sink, const ProgressCallback& progress);

// The rest is shared with Perfetto's importer, which makes the same events of other bytes.
struct SortedEvents;

// Pairs and replays them. Returns false if the sink got no zone, span, message or sample.
bool deliver_events(SortedEvents& events, Sink& sink, const ProgressCallback& progress);
std::string file_name_of(const Input& input);
// `damage` may be empty.
void report_early_end(const Input& input, const std::string& damage, Sink& sink);

}  // namespace tickline::formats::chrome
