#include "store/read/events.hpp"

#include <algorithm>
#include <bit>

namespace tickline::store {
namespace {

template <typename Visit>
void for_each_row(Reader& reader, BlockKind kind, std::uint32_t owner, ClockId clock,
                  TimeRange range, Visit visit) {
  const TimeRange clock_range = reader.to_clock_range(clock, range);
  const std::vector<BlockRef> blocks = reader.blocks(kind, owner, clock_range);
  double done = 0;
  for (const BlockRef& block : blocks) {
    if (done++ > 0) reader.report_progress(done / static_cast<double>(blocks.size()));
    for (const Row& row : decode_row_block(kind, reader.read_block(block))) {
      if (clock_range.contains(row[0])) visit(reader.to_capture_time(clock, row[0]), row);
    }
  }
}

OwnedAttribute attribute_from(Reader& reader, const Row& row) {
  namespace column = attribute_column;
  OwnedAttribute attribute{std::string(reader.text(static_cast<TextId>(row[column::kKey]))),
                           row[column::kInteger]};
  const auto type = static_cast<AttributeType>(row[column::kType]);
  if (type == AttributeType::kReal) attribute.value = std::bit_cast<double>(row[column::kReal]);
  if (type == AttributeType::kBoolean) attribute.value = row[column::kInteger] != 0;
  if (type == AttributeType::kText) {
    attribute.value = std::string(reader.text(static_cast<TextId>(row[column::kText])));
  }
  return attribute;
}

}  // namespace

void for_each_sample(Reader& reader, PlotId plot, TimeRange range,
                     const std::function<void(Nanos, Number)>& visit) {
  namespace column = sample_column;
  const ClockId clock = reader.catalog().clock_of(reader.catalog().plots.at(raw(plot)).process);
  for_each_row(
      reader, BlockKind::kSamples, raw(plot), clock, range, [&](Nanos time_ns, const Row& row) {
        visit(time_ns, row[column::kIsReal] != 0 ? Number(std::bit_cast<double>(row[column::kReal]))
                                                 : Number(row[column::kInteger]));
      });
}

void for_each_span(Reader& reader, TrackId track, TimeRange range,
                   const std::function<void(const Span&, std::int64_t)>& visit) {
  namespace column = span_column;
  const Catalog& catalog = reader.catalog();
  for_each_row(reader, BlockKind::kSpans, raw(track), catalog.clock_of(track), range,
               [&](Nanos start_ns, const Row& row) {
                 expect_intact(row[column::kDuration] >= 0, "a span ends before it starts");
                 visit(
                     {track, checked_id<SiteId>(row[column::kSite], catalog.sites), start_ns,
                      saturating_add(start_ns, row[column::kDuration]), row[column::kFinished] != 0,
                      static_cast<std::uint32_t>(row[column::kLane])},
                     row[column::kIndex]);
               });
}

void for_each_link(Reader& reader, TimeRange range, const std::function<void(const Link&)>& visit) {
  namespace column = link_column;
  const Catalog& catalog = reader.catalog();
  const auto visit_row = [&](Nanos from_ns, const Row& row) {
    const auto to_track = checked_id<TrackId>(row[column::kToTrack], catalog.tracks);
    const Nanos to_ns = reader.to_capture_time(
        catalog.clock_of(to_track), saturating_add(row[column::kFromTime], row[column::kDelay]));
    visit({checked_id<SiteId>(row[column::kSite], catalog.sites),
           {checked_id<TrackId>(row[column::kFromTrack], catalog.tracks), from_ns,
            static_cast<std::uint32_t>(row[column::kFromDepth])},
           {to_track, to_ns, static_cast<std::uint32_t>(row[column::kToDepth])}});
  };
  for (std::uint32_t clock = 0; clock < catalog.clocks.size(); ++clock) {
    for_each_row(reader, BlockKind::kLinks, clock, ClockId{clock}, range, visit_row);
  }
}

void for_each_frame(Reader& reader, FrameSetId set, TimeRange range,
                    const std::function<void(const Frame&)>& visit) {
  const ClockId clock = reader.catalog().clock_of(reader.catalog().frame_sets.at(raw(set)).process);
  const TimeRange clock_range = reader.to_clock_range(clock, range);
  Rows rows = reader.database().query(
      "SELECT * FROM stored_frames "
      "WHERE set_id = ? AND start_ns >= ? AND start_ns < ? ORDER BY start_ns, frame_index",
      set, clock_range.from_ns, clock_range.to_ns);
  while (rows.next()) visit(frame_from_row(reader, rows));
}

Frame frame_from_row(const Reader& reader, const Rows& row) {
  const Catalog& catalog = reader.catalog();
  const auto set = checked_id<FrameSetId>(row.integer(0), catalog.frame_sets);
  Frame frame{set, row.integer(2),
              reader.to_capture_time(catalog.clock_of(catalog[set].process), row.integer(1)),
              row.integer(3)};
  expect_intact(frame.duration_ns >= 0, "a frame ends before it starts");
  if (!row.is_null(4)) frame.track = checked_id<TrackId>(row.integer(4), catalog.tracks);
  return frame;
}

void for_each_message(Reader& reader, TrackId track, TimeRange range,
                      const std::function<void(const Message&, std::int64_t)>& visit) {
  const ClockId clock = reader.catalog().clock_of(track);
  const TimeRange clock_range = reader.to_clock_range(clock, range);
  Rows rows = reader.database().query(
      "SELECT id, time_ns, severity, is_marker, path, text, site_id FROM stored_messages "
      "WHERE track_id = ? AND time_ns >= ? AND time_ns < ? ORDER BY time_ns, id",
      track, clock_range.from_ns, clock_range.to_ns);
  while (rows.next()) {
    Message message{track,
                    reader.to_capture_time(clock, rows.integer(1)),
                    std::min(rows.get<Severity>(2), Severity::kError),
                    rows.get<bool>(3),
                    rows.text(4),
                    rows.text(5)};
    if (!rows.is_null(6))
      message.site = checked_id<SiteId>(rows.integer(6), reader.catalog().sites);
    visit(message, rows.integer(0));
  }
}

void for_each_gap(Reader& reader, TimeRange range, const std::function<void(const Gap&)>& visit) {
  const Catalog& catalog = reader.catalog();
  Rows rows = reader.database().query(
      "SELECT process_id, track_id, reason, start_ns, end_ns, dropped_events FROM stored_gaps");
  while (rows.next()) {
    Gap gap{.process = checked_id<ProcessId>(rows.integer(0), catalog.processes),
            .reason = std::min(rows.get<GapReason>(2), GapReason::kNotReceived),
            .dropped_events = rows.integer(5)};
    if (!rows.is_null(1)) gap.track = checked_id<TrackId>(rows.integer(1), catalog.tracks);
    gap.start_ns = reader.to_capture_time(catalog.clock_of(gap.process), rows.integer(3));
    gap.end_ns = reader.to_capture_time(catalog.clock_of(gap.process), rows.integer(4));
    if (range.touches(gap.start_ns, gap.end_ns)) visit(gap);
  }
}

std::vector<OwnedAttribute> attributes_of(Reader& reader, TrackId track, AttributeOwner owner,
                                          std::int64_t index, Nanos start_ns) {
  namespace column = attribute_column;
  const ClockId clock = reader.catalog().clock_of(track);
  std::vector<BlockRef> blocks =
      reader.blocks(BlockKind::kAttributes, raw(track),
                    reader.to_clock_range(clock, {start_ns, saturating_add(start_ns, 1)}));
  // The order of writing decides which value of a repeated key stands.
  std::sort(blocks.begin(), blocks.end(), [](const auto& a, const auto& b) { return a.id < b.id; });

  std::vector<OwnedAttribute> found;
  std::map<std::string, std::size_t> positions;
  for (const BlockRef& block : blocks) {
    for (const Row& row : decode_row_block(BlockKind::kAttributes, reader.read_block(block))) {
      if (row[column::kOwnerKind] != raw(owner) || row[column::kOwnerIndex] != index) continue;
      OwnedAttribute attribute = attribute_from(reader, row);
      const auto [position, added] = positions.try_emplace(attribute.key, found.size());
      if (added) found.emplace_back();
      found[position->second] = std::move(attribute);
    }
  }
  return found;
}

}  // namespace tickline::store
