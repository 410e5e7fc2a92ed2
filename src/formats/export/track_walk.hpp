#pragma once

// The events of one track that start in a range, in order and with their attributes, of which no
// key repeats. What a visitor gets is valid during the call.

#include <functional>
#include <span>

#include "store/codec/zone_block.hpp"
#include "store/reader.hpp"

namespace tickline::formats {

struct WalkedZone : store::Zone {
  Nanos clock_start_ns = 0;  // On its own clock, where zones nest exactly whatever the drift.
  std::int64_t index = 0;
  bool is_last_word = false;  // It is unfinished, and no zone starts after it was last seen.
  std::span<const Attribute> attributes;
};

void walk_zones(store::Reader& reader, TrackId track, TimeRange range,
                const std::function<void(const WalkedZone&)>& visit);
void walk_spans(store::Reader& reader, TrackId track, TimeRange range,
                const std::function<void(const Span&, std::span<const Attribute>)>& visit);
void walk_messages(store::Reader& reader, TrackId track, TimeRange range,
                   const std::function<void(const Message&, std::span<const Attribute>)>& visit);

}  // namespace tickline::formats
