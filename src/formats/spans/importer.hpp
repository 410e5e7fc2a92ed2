#pragma once

// OTLP JSON and Jaeger JSON. A trace may be spread over lines and files, and a span may be in them
// twice, so nothing is delivered until all is read:
//
//   find_pieces ─▶ PieceParser ─┬───────────────────────────────┬─▶ by time ─▶ Delivery ─▶ Sink
//                               └─▶ by trace ─▶ FamilyCheck ────┘
//
// Both are external sorts. Only ids and times go through the one by trace, and only what
// FamilyCheck changes comes out of it.

#include <cstdint>
#include <memory>
#include <string_view>

#include "formats/input/input.hpp"
#include "model/progress.hpp"
#include "model/sink.hpp"

namespace tickline::record {
class ClockNetwork;
}

namespace tickline::formats::spans {

// The Clock::identity of the times in these formats. Captures store it.
inline constexpr std::uint64_t kUnixTimeIdentity = 1;

// Whether the start of a text is that of either format, and not of Chrome's.
bool is_span_json(std::string_view head);

// Takes all such files of one import.
class Importer {
 public:
  Importer(Sink& sink, record::ClockNetwork& clocks);
  ~Importer();

  // The input is decoded as text. A file with nothing usable throws Error("<path>: <cause>").
  void read(Input& input, const ProgressCallback& progress);
  // Delivers the spans. Call it once, after the last file.
  void finish(const ProgressCallback& progress);

 private:
  struct State;

  Sink& sink_;
  record::ClockNetwork& clocks_;
  std::unique_ptr<State> state_;  // From the first file on.
};

}  // namespace tickline::formats::spans
