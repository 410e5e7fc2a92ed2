#pragma once

#include <cstdint>
#include <string_view>

#include "model/definitions.hpp"
#include "model/time.hpp"

namespace tickline::formats::chrome {

enum class Kind : std::uint8_t {
  kMetadata,
  kZone,  // An X, or a B and its E once they are paired.
  kZoneBegin,
  kZoneEnd,
  kSpan,  // A b and its e once they are paired.
  kSpanBegin,
  kSpanEnd,
  kSpanInstant,
  kInstant,
  kCounter,
  kFlowStart,
  kFlowStep,
  kFlowEnd,
  kGap,  // Events of a thread are missing until `end_ns`. No zone is paired across it.
};

inline constexpr Nanos kNeverEnds = INT64_MAX;

// A trace event, reduced to what Tickline keeps. It owns none of its text.
struct Event {
  struct Flags {
    bool is_global : 1;        // An instant with "s": "g".
    bool binds_enclosing : 1;  // A flow's end with "bp": "e".
    bool flow_in : 1;          // Of a zone with a bind_id.
    bool flow_out : 1;
    bool keeps_place : 1;  // A flow event that the file's order puts among the B and E of a tie.
    bool names_track : 1;  // Its `tid` is the name of a track of spans.
    bool is_cut : 1;       // A zone that was last seen at `end_ns`.
  };

  Kind kind{};
  Flags flags{};
  PlotUnit unit{};  // Of a counter.
  Nanos time_ns = 0;
  Nanos end_ns = 0;               // Of a zone or a span.
  std::int64_t position = 0;      // Its offset in the file, which settles ties.
  std::int64_t end_position = 0;  // That of the E, if it has one.
  std::uint64_t id = 0;           // A hash of all that tells one span or flow from another.
  std::string_view pid;
  std::string_view tid;
  std::string_view name;
  std::string_view category;
  std::string_view args;  // See packed_attributes.hpp.
};

}  // namespace tickline::formats::chrome
