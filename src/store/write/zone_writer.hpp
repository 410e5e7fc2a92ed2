#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "store/codec/zone_block.hpp"
#include "store/write/block_writer.hpp"
#include "store/write/ledger.hpp"
#include "store/write/row_writer.hpp"
#include "store/write/stretch_writer.hpp"

namespace tickline::store {

// Turns each track's begins and ends into blocks of zones, and keeps the totals by site.
class ZoneWriter {
 public:
  struct OpenZone {
    std::int64_t index = 0;
    Nanos start_ns = 0;
  };

  ZoneWriter(Database& database, Ledger& ledger, BlockWriter& blocks, RowWriter& rows,
             const Tuning& tuning)
      : database_(database),
        ledger_(ledger),
        blocks_(blocks),
        rows_(rows),
        tuning_(tuning),
        stretches_(database, tuning) {}

  void set_site_count(std::size_t count) { site_count_ = count; }
  void add_events(TrackId id, ClockId clock, std::span<const ZoneEvent> events);
  std::optional<OpenZone> innermost(TrackId id) const;
  // Of the innermost zone. Returns false unless its block is still growing.
  bool relabel(TrackId id, TextId label);
  void close_track(TrackId id, Nanos time_ns);

  // Saves the growing blocks as drafts, and the totals.
  void write();
  // Zones that are still open stay so: they are unfinished.
  void finish();

 private:
  // An open zone whose block has been finished.
  struct CrossingZone {
    CarriedZone zone;
    Nanos children_ns = 0;
    BlockId block = 0;
    std::size_t position = 0;
    StretchWriter::Seat seat;
  };
  // The open zones are `crossing`, then `open`, outermost first.
  struct TrackState {
    TrackId id{};
    ClockId clock{};
    std::vector<CrossingZone> crossing;
    std::vector<std::uint32_t> open;  // Positions in the block.
    std::int64_t too_deep = 0;        // Open zones beyond kMaxZoneDepth.
    Nanos last_ns = -kMaxTime;
    ZoneBlock block;
    BlockId block_id = 0;
    std::int64_t begun_at_block_start = 0;
    bool busy = false;  // Its last block filled up before the track turned quiet.
    bool changed = false;
  };

  const ZoneEvent* add_plain_events(TrackState& track, const ZoneEvent* next, const ZoneEvent* end);
  void add_rare_event(TrackState& track, const ZoneEvent& event);
  void end_crossing_zone(TrackState& track, const ZoneEvent& event);
  std::size_t block_limit(const TrackState& track) const;
  void make_room(TrackState& track);
  void finish_block(TrackState& track);
  void stay_within_budget();
  void write_totals();
  void write_open_zones(const TrackState& track);
  static BlockEntry entry_of(const TrackState& track, StretchId stretch);

  Database& database_;
  Ledger& ledger_;
  BlockWriter& blocks_;
  RowWriter& rows_;
  const Tuning& tuning_;
  StretchWriter stretches_;
  std::map<TrackId, TrackState> tracks_;
  std::vector<Zone*> stack_space_;
  std::size_t site_count_ = 0;
  std::vector<std::int64_t> written_counts_;
  std::int64_t begun_ = 0;
  std::int64_t placeholders_ = 0;
  std::size_t pending_capacity_ = 0;
  std::size_t crossing_count_ = 0;  // Over all tracks.
};

}  // namespace tickline::store
