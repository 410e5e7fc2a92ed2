#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "store/codec/zone_block.hpp"
#include "store/reader.hpp"

namespace tickline::store {

// Chooses events by their track and by the time at which they start.
struct Selection {
  TimeRange range;
  std::optional<std::vector<TrackId>> tracks;  // Ascending. None: all.

  bool has(TrackId track) const;
};

// A block's bytes and side rows. Fetching needs the database; decoding can go to another thread.
class FetchedZoneBlock {
 public:
  FetchedZoneBlock(Reader& reader, const BlockRef& ref);

  TrackId track() const { return track_; }
  // Gives the zones in capture time, each with its end. One that is still open runs to the end of
  // the capture.
  void decode(ZoneBlock& block) const;

 private:
  struct End {
    std::size_t position;
    Nanos duration_ns;
    Nanos self_ns;
    bool finished;
    bool late;
  };

  const Reader* reader_;
  TrackId track_;
  Bytes blob_;
  std::vector<End> ends_;
};

// The blocks that hold the selected zones, by track and then by time. They may hold others too.
std::vector<BlockRef> zone_blocks(Reader& reader, const Selection& selection);

// Visits the blocks in order on the calling thread, while spare cores decode the next ones.
void for_each_zone_block(Reader& reader, std::span<const BlockRef> blocks,
                         const std::function<void(TrackId, const ZoneBlock&)>& visit);

// Visits every selected zone, finished or not, by track and then by time.
template <typename Visit>
void for_each_zone(Reader& reader, const Selection& selection, Visit visit) {
  const auto visit_block = [&](TrackId track, const ZoneBlock& block) {
    for (const Zone& zone : block.zones) {
      if (selection.range.contains(zone.start_ns)) visit(track, zone);
    }
  };
  for_each_zone_block(reader, zone_blocks(reader, selection), visit_block);
}

}  // namespace tickline::store
