#pragma once

#include <optional>
#include <span>
#include <vector>

#include "formats/chrome/directory.hpp"
#include "formats/chrome/problems.hpp"
#include "formats/chrome/zone_stack.hpp"

namespace tickline::formats::chrome {

// Puts each zone on its thread's track, or on an overflow track if it cannot nest there. Calls come
// in the timeline's order.
//
// A zone goes under the zone that began last of the innermost ones that hold it, so children follow
// a parent that has overflowed. If none holds it, it takes the first track that is idle.
class ZoneBuilder {
 public:
  ZoneBuilder(Sink& sink, Problems& problems) : sink_(sink), problems_(problems) {}

  // Call it before each add. Returns false while about kMaxOpenZones are open.
  bool make_room(Nanos time_ns);
  // Returns where the zone begins, or nothing if it needs an overflow track and may have none.
  std::optional<LinkEnd> add(const Thread& thread, const Event& zone, SiteId site, TextId label,
                             std::span<const Attribute> args);

  // The innermost zone around its time, both its ends included, unless the flow keeps its place.
  std::optional<LinkEnd> enclosing(const Thread& thread, const Event& flow);
  // The outermost zone that begins just at this time.
  std::optional<LinkEnd> beginning(const Thread& thread, Nanos time_ns);

  void finish(Nanos last_time_ns);

 private:
  struct Stacks {
    std::vector<ZoneStack> tracks;       // The thread's own comes first.
    std::size_t busy_count = 0;          // The tracks after these have no open zone.
    std::optional<LinkEnd> first_begin;  // Of the zones with the latest begin.
    bool needs_sweep = false;
  };

  Stacks& stacks_of(const Thread& thread);
  ZoneStack* choose_track(const Thread& thread, Stacks& stacks, const Event& zone);
  void sweep(Nanos time_ns);

  Sink& sink_;
  Problems& problems_;
  std::vector<Stacks> threads_;
  std::vector<std::size_t> threads_to_sweep_;
  std::uint64_t zone_count_ = 0;
  std::size_t overflow_track_count_ = 0;
  std::size_t open_at_sweep_ = 0;
  std::size_t calls_since_sweep_ = 0;
};

}  // namespace tickline::formats::chrome
