#pragma once

#include <cstdint>
#include <vector>

#include "model/events.hpp"
#include "store/codec/varint.hpp"

namespace tickline::store {

enum class ZoneState : std::uint8_t {
  kFinished = 0,
  kCut = 1,   // Its end was never recorded; its duration runs to when it was last seen.
  kOpen = 2,  // It outlasts its block. Its end, if it has one, is a row of `zone_ends`.
};

struct Zone {
  Nanos start_ns;
  Nanos duration_ns;
  Nanos self_ns;
  SiteId site;
  TextId label;
  std::uint32_t depth;
  ZoneState state;
  bool late;  // It ended after its stretch was summarised, so no summary holds it.
};

// Leaves new zones unset, so that a hot loop can claim room for many and fill it by pointer.
template <typename Item>
struct UninitializedAllocator : std::allocator<Item> {
  template <typename... Values>
  void construct(Item* place, Values&&... values) {
    if constexpr (sizeof...(values) > 0) new (place) Item(std::forward<Values>(values)...);
  }
};

using ZoneVector = std::vector<Zone, UninitializedAllocator<Zone>>;

// A zone of an earlier block that is open where this block starts.
struct CarriedZone {
  std::int64_t index = 0;
  Nanos start_ns = 0;
  SiteId site{};
  TextId label{};
};

inline constexpr std::size_t kMaxBlockZones = kMaxZoneDepth;

// The zones that begin in one piece of a track, in the order of their begins. It decodes alone.
struct ZoneBlock {
  std::int64_t first_index = 0;      // A zone's index counts the begins before it on its track.
  std::vector<CarriedZone> carried;  // The ancestors of the first zone, outermost first.
  ZoneVector zones;                  // Never empty.
};

Bytes encode_zone_block(const ZoneBlock& block);

// Reuses the block's memory. Throws Damage, also for a site that is not below `site_count`.
void decode_zone_block(ByteSpan blob, std::size_t site_count, ZoneBlock& block);

}  // namespace tickline::store
