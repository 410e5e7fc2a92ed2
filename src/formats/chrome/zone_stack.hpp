#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/chrome/event.hpp"
#include "model/sink.hpp"

namespace tickline::formats::chrome {

// Turns zones with known ends into the steps of one track. Calls come in the timeline's order.
class ZoneStack {
 public:
  ZoneStack(Sink& sink, TrackId track) : sink_(&sink), track_(track) {}

  // Ends the zones that are over before this one begins.
  void make_way_for(const Event& zone);
  // Whether the zone nests in those that are open. One with no end does: it is cut with its parent.
  bool fits(const Event& zone) const {
    return open_.empty() || zone.end_ns <= open_.back().end_ns || zone.end_ns == kNeverEnds;
  }
  // `serial` is above that of every earlier zone.
  void begin(const Event& zone, SiteId site, TextId label, std::span<const Attribute> args,
             std::uint64_t serial);

  // Ends the zones that are over, and keeps those that end just now.
  void advance_to(Nanos time_ns);
  // Hands the steps so far to the sink, and frees spare memory.
  void flush();
  // Ends every zone. Those with no end are cut at this time.
  void close(Nanos time_ns);

  std::size_t depth() const { return open_.size(); }
  // 0 if no zone is open.
  std::uint64_t innermost_serial() const { return open_.empty() ? 0 : open_.back().serial; }
  LinkEnd innermost_at(Nanos time_ns) const {
    return {track_, time_ns, static_cast<std::uint32_t>(open_.size() - 1)};
  }

 private:
  struct OpenZone {
    Nanos end_ns;
    std::int64_t end_position;
    std::uint64_t serial;
    bool finishes;
  };

  void end_innermost();
  void send_steps();

  Sink* sink_;
  TrackId track_;
  std::vector<OpenZone> open_;
  std::vector<ZoneEvent> steps_;
};

}  // namespace tickline::formats::chrome
