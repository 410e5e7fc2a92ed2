#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "store/schema.hpp"
#include "store/summary/call_tree.hpp"
#include "store/summary/site_table.hpp"
#include "store/write/tuning.hpp"

namespace tickline::store {

// Keeps statistics by site and by call path for each stretch, and merges stretches upwards.
//
// A stretch is a set of zone blocks, so sources may arrive in any order. A range query reads the
// summaries of the stretches that it covers and decodes only those that its edges cut. To keep
// those few, the blocks of a stretch are alike: they come from one busy track, or from quiet tracks
// and span about as much time each. A run of such stretches is a series.
class StretchWriter {
 public:
  // Where a zone that outlasts its block is to be counted once it ends.
  struct Seat {
    StretchId stretch = 0;
    CallTree::NodeId node = 0;
  };

  StretchWriter(Database& database, const Tuning& tuning) : database_(database), tuning_(tuning) {}

  // Counts the block's finished zones and returns its stretch. `seats` gets one for each open zone.
  StretchId add_block(const ZoneBlock& block, TrackId track, ClockId clock, bool busy,
                      std::vector<Seat>& seats);
  // Returns false if the seat's stretch has been closed: the zone is late.
  bool add_zone(const Seat& seat, SiteId site, Nanos duration_ns, Nanos self_ns);
  void close_all();
  // Of all the zones that it was given, the late ones too.
  std::vector<Totals> totals_by_site(std::size_t site_count) const;

 private:
  struct Extent {
    StretchId id = 0;
    std::optional<TrackId> track;  // If it has only one.
    Nanos first_ns = 0;
    Nanos last_ns = 0;

    void include(const Extent& other);
  };
  struct Summary {
    SiteTable sites;
    std::optional<CallTree> tree{std::in_place};

    std::size_t entries() const;
    // While there is a tree, it alone keeps the totals, and `sites` only the distributions.
    void count(const Zone& zone, CallTree::NodeId node);
    void give_totals_to_sites();
    void add_totals_to(std::vector<Totals>& by_site) const;
  };
  struct Series {
    ClockId clock{};
    StretchId open = 0;
    std::vector<std::vector<Extent>> parentless;  // By level.
  };
  struct OpenStretch {
    Series* series = nullptr;
    Extent extent;
    Summary summary;
    std::int64_t zones = 0;
    std::int64_t blocks = 0;
  };

  OpenStretch& stretch_for(const Extent& block, ClockId clock, bool busy);
  bool is_full(const OpenStretch& stretch) const;
  void close_largest_if_over_budget();
  void close(StretchId id);
  void write(Series& series, std::size_t level, const Extent& extent, const Summary& summary);
  void merge_upwards(Series& series, std::size_t level);

  Database& database_;
  const Tuning& tuning_;
  StretchId last_id_ = kGrowingStretch;
  std::size_t open_entries_ = 0;
  std::vector<Totals> closed_totals_;  // By site, with the late zones.
  // There are too many sites for each busy track to have a table of its own.
  bool crowded_ = false;
  std::map<std::tuple<ClockId, bool, std::uint32_t>, Series> series_;
  std::map<StretchId, OpenStretch> open_;
};

}  // namespace tickline::store
