#pragma once

// What happens over time. Captures store the enumerators' numbers: never change one.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "model/ids.hpp"
#include "model/time.hpp"

namespace tickline {

// Zones nested deeper than this are counted in a warning and not stored.
inline constexpr std::uint32_t kMaxZoneDepth = 1U << 18;
// Longer labels, names, messages and attribute values are cut, with a warning.
inline constexpr std::size_t kMaxTextBytes = 1U << 20;

// One step of a track's stack.
struct ZoneEvent {
  static constexpr SiteId kEnd{0xffffffff};
  static constexpr SiteId kCut{0xfffffffe};

  Nanos time_ns;
  SiteId site;
  TextId label;

  static ZoneEvent begin(Nanos time_ns, SiteId site, TextId label = kNoText) {
    return {time_ns, site, label};
  }
  // Ends the innermost zone. A zone of kUnknownSite is never counted, however it is closed.
  static ZoneEvent end(Nanos time_ns) { return {time_ns, kEnd, kNoText}; }
  // Gives up on the innermost zone, last seen at this time. It is kept as unfinished.
  static ZoneEvent cut(Nanos time_ns) { return {time_ns, kCut, kNoText}; }

  bool is_begin() const { return raw(site) < raw(kCut); }
};

using Number = std::variant<std::int64_t, double>;

struct Attribute {
  std::string_view key;
  std::variant<std::int64_t, double, bool, std::string_view> value;
};

// An interval that may overlap others and cross threads.
struct Span {
  TrackId track{};
  SiteId site{};
  Nanos start_ns = 0;
  Nanos end_ns = 0;  // If it is not finished: when it was last seen.
  bool finished = true;
  // Its row on the track. The spans of one lane do not overlap, and arrive in time order.
  std::uint32_t lane = 0;
};

// A moment inside the zone at this depth of a track.
struct LinkEnd {
  TrackId track{};
  Nanos time_ns = 0;
  std::uint32_t depth = 0;
};

// An arrow from a cause to its effect.
struct Link {
  SiteId site{};
  LinkEnd from;
  LinkEnd to;
};

struct Frame {
  FrameSetId set{};
  std::int64_t index = 0;  // From 0. Numbers are skipped where marks were not recorded.
  Nanos start_ns = 0;
  Nanos duration_ns = 0;
  std::optional<TrackId> track;  // The thread that ended it.
};

enum class Severity : std::uint8_t { kDebug = 0, kInfo = 1, kWarning = 2, kError = 3 };

struct Message {
  TrackId track{};
  Nanos time_ns = 0;
  Severity severity = Severity::kInfo;
  bool is_marker = false;  // A named moment that concerns the whole timeline.
  std::string_view path;
  std::string_view text;
  std::optional<SiteId> site;
};

enum class GapReason : std::uint8_t {
  kOverflow = 0,     // The program's buffer was full.
  kSignal = 1,       // A signal handler interrupted an event.
  kPaused = 2,       // The program paused recording.
  kDamaged = 3,      // The bytes could not be decoded.
  kNotReceived = 4,  // A spool file, or a stretch of a stream, never arrived.
};

// A time in which events are missing.
struct Gap {
  ProcessId process{};
  std::optional<TrackId> track;  // None: the whole process, or a thread that is not known.
  GapReason reason = GapReason::kOverflow;
  Nanos start_ns = 0;
  Nanos end_ns = 0;
  std::int64_t dropped_events = 0;  // All gaps together give the capture's dropped_events.
};

struct Warning {
  std::string code;
  std::string message;
  std::int64_t count = 0;
};

}  // namespace tickline
