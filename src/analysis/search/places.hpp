#pragma once

#include <optional>
#include <unordered_map>

#include "analysis/search/search.hpp"
#include "store/codec/row_block.hpp"

namespace tickline::analysis {

// The zone must be one of the block's.
HitPlace zone_place(TrackId track, const store::ZoneBlock& block, const store::Zone& zone);
HitPlace span_place(const store::Reader& reader, TrackId track, const store::Row& span);

// Finds what attributes belong to. It is quick when asked along one track in time order.
class OwnerFinder {
 public:
  explicit OwnerFinder(store::Reader& reader) : reader_(reader) {}

  // Throws Damage.
  HitPlace owner_of(TrackId track, const store::Row& attribute);

 private:
  HitPlace find_zone(TrackId track, Nanos clock_ns, std::int64_t index);
  HitPlace find_span(TrackId track, Nanos clock_ns, std::int64_t index);

  store::Reader& reader_;
  std::optional<TrackId> zones_track_;
  store::ZoneBlock zones_;
  std::unordered_map<std::int64_t, HitPlace> spans_;  // Of one block, by index.
};

}  // namespace tickline::analysis
