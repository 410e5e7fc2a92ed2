#include "store/read/stretch_plan.hpp"

namespace tickline::store {
namespace {

struct Stretch {
  StretchId id = 0;
  std::int64_t level = 0;
  ClockId clock{};
  std::optional<TrackId> track;
  Nanos first_ns = 0;
  Nanos last_ns = 0;
  bool has_summary = false;
};

// Walks down from the top stretches, and stops at each whose summary can be used whole.
class Planner {
 public:
  Planner(Reader& reader, const Selection& selection, SummaryKind kind, bool by_track)
      : reader_(reader), selection_(selection), kind_(kind), by_track_(by_track) {
    for (std::uint32_t clock = 0; clock < catalog().clocks.size(); ++clock) {
      ranges_.push_back(reader.to_clock_range(ClockId{clock}, selection.range));
    }
  }

  // Unless the plans are by track, there is one, under track 0.
  std::map<TrackId, StretchPlan> plan() && {
    std::vector<Stretch> waiting;
    push_children(std::nullopt, waiting);
    while (!waiting.empty()) {
      const Stretch stretch = waiting.back();
      waiting.pop_back();
      const TimeRange range = ranges_[raw(stretch.clock)];
      if (!range.touches(stretch.first_ns, stretch.last_ns)) continue;
      if (stretch.track && !selection_.has(*stretch.track)) continue;
      const bool tracks_fit = stretch.track || (!by_track_ && !selection_.tracks);
      if (stretch.has_summary && tracks_fit && range.covers(stretch.first_ns, stretch.last_ns)) {
        plan_for(stretch.track.value_or(TrackId{})).summaries.push_back(stretch.id);
      } else if (stretch.level > 0) {
        push_children(stretch.id, waiting);
      } else {
        add_blocks(stretch.id);
      }
    }
    add_blocks(kGrowingStretch);
    add_late_zones();
    return std::move(plans_);
  }

 private:
  const Catalog& catalog() const { return reader_.catalog(); }
  StretchPlan& plan_for(TrackId track) { return plans_[by_track_ ? track : TrackId{}]; }

  void push_children(std::optional<StretchId> parent, std::vector<Stretch>& waiting) {
    Rows rows = reader_.database().query(
        "SELECT id, level, clock_id, track_id, first_ns, last_ns, has_sites, has_tree "
        "FROM stretches WHERE parent_id IS ?",
        parent);
    while (rows.next()) {
      Stretch stretch{rows.integer(0),
                      rows.integer(1),
                      checked_id<ClockId>(rows.integer(2), catalog().clocks),
                      std::nullopt,
                      rows.integer(4),
                      rows.integer(5),
                      rows.get<bool>(kind_ == SummaryKind::kSites ? 6 : 7)};
      expect_intact(!parent || stretch.id < *parent, "stretches form a cycle");
      if (!rows.is_null(3)) stretch.track = checked_id<TrackId>(rows.integer(3), catalog().tracks);
      waiting.push_back(stretch);
    }
  }

  void add_blocks(StretchId stretch) {
    Rows rows = reader_.database().query("SELECT * FROM blocks WHERE stretch_id = ?", stretch);
    while (rows.next()) {
      const BlockRef block = BlockRef::from_row(rows);
      const auto track = checked_id<TrackId>(block.owner, catalog().tracks);
      if (selection_.has(track) &&
          ranges_[raw(catalog().clock_of(track))].touches(block.first_ns, block.last_ns)) {
        plan_for(track).blocks.push_back(block);
      }
    }
  }

  void add_late_zones() {
    TimeRange widest = ranges_.front();
    for (const TimeRange& range : ranges_) {
      widest = {std::min(widest.from_ns, range.from_ns), std::max(widest.to_ns, range.to_ns)};
    }
    Rows rows = reader_.database().query(
        "SELECT owner_id, start_ns, block_id, site_id, duration_ns, self_ns "
        "FROM zone_ends INDEXED BY late_zones CROSS JOIN blocks ON id = block_id "
        "WHERE late AND start_ns >= ? AND start_ns < ?",
        widest.from_ns, widest.to_ns);
    while (rows.next()) {
      const auto track = checked_id<TrackId>(rows.integer(0), catalog().tracks);
      const TimeRange range = ranges_[raw(catalog().clock_of(track))];
      if (!selection_.has(track) || !range.contains(rows.integer(1))) continue;
      const LateZone zone{rows.integer(2), checked_id<SiteId>(rows.integer(3), catalog().sites),
                          rows.integer(4), rows.integer(5)};
      expect_intact(zone.self_ns >= 0 && zone.self_ns <= zone.duration_ns, "a zone's end is wrong");
      plan_for(track).late_zones.push_back(zone);
    }
  }

  Reader& reader_;
  const Selection& selection_;
  SummaryKind kind_;
  bool by_track_;
  std::vector<TimeRange> ranges_;  // By clock.
  std::map<TrackId, StretchPlan> plans_;
};

}  // namespace

StretchPlan plan_stretches(Reader& reader, const Selection& selection, SummaryKind kind) {
  return std::move(Planner(reader, selection, kind, false).plan()[TrackId{}]);
}

std::map<TrackId, StretchPlan> plan_stretches_by_track(Reader& reader, const Selection& selection) {
  return Planner(reader, selection, SummaryKind::kSites, true).plan();
}

}  // namespace tickline::store
