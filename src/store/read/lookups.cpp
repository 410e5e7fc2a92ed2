#include "store/read/lookups.hpp"

#include <algorithm>

#include "store/read/events.hpp"

namespace tickline::store {
namespace {

std::optional<Frame> find_frame(Reader& reader, FrameSetId set, Nanos time_ns, const char* sql) {
  const ClockId clock = reader.catalog().clock_of(reader.catalog().frame_sets.at(raw(set)).process);
  Rows row = reader.database().query(sql, set, reader.to_clock_range(clock, {time_ns}).from_ns);
  if (!row.next()) return std::nullopt;
  return frame_from_row(reader, row);
}

}  // namespace

std::optional<OwnedMessage> message_by_id(Reader& reader, std::int64_t id) {
  Rows row = reader.database().query(
      "SELECT track_id, time_ns, severity, is_marker, path, text FROM stored_messages WHERE id = ?",
      id);
  if (!row.next()) return std::nullopt;
  const auto track = checked_id<TrackId>(row.integer(0), reader.catalog().tracks);
  return OwnedMessage{id,
                      track,
                      reader.to_capture_time(reader.catalog().clock_of(track), row.integer(1)),
                      std::min(row.get<Severity>(2), Severity::kError),
                      row.get<bool>(3),
                      std::string(row.text(4)),
                      std::string(row.text(5))};
}

MessagePage first_messages(Reader& reader, const Selection& selection, std::size_t limit) {
  MessagePage page;
  std::vector<std::pair<Nanos, std::int64_t>> earliest;  // Time and id, from the index alone.
  for (std::uint32_t track = 0; track < reader.catalog().tracks.size(); ++track) {
    if (!selection.has(TrackId{track})) continue;
    const ClockId clock = reader.catalog().clock_of(TrackId{track});
    const TimeRange range = reader.to_clock_range(clock, selection.range);
    Rows count = reader.database().query(
        "SELECT count(*) FROM stored_messages WHERE track_id = ? AND time_ns >= ? AND time_ns < ?",
        track, range.from_ns, range.to_ns);
    if (!count.next() || count.integer(0) == 0) continue;
    page.total += count.integer(0);
    Rows rows = reader.database().query(
        "SELECT time_ns, id FROM stored_messages WHERE track_id = ? AND time_ns >= ? AND "
        "time_ns < ? ORDER BY time_ns, id LIMIT ?",
        track, range.from_ns, range.to_ns, limit);
    const std::ptrdiff_t known = std::ssize(earliest);
    while (rows.next())
      earliest.emplace_back(reader.to_capture_time(clock, rows.integer(0)), rows.integer(1));
    std::inplace_merge(earliest.begin(), earliest.begin() + known, earliest.end());
    earliest.resize(std::min(earliest.size(), limit));
  }
  for (const auto& [time_ns, id] : earliest) {
    if (auto message = message_by_id(reader, id)) page.first.push_back(std::move(*message));
  }
  return page;
}

std::optional<Frame> frame_before(Reader& reader, FrameSetId set, Nanos time_ns) {
  return find_frame(reader, set, time_ns,
                    "SELECT * FROM stored_frames "
                    "WHERE set_id = ? AND start_ns < ? ORDER BY start_ns DESC, frame_index DESC");
}

std::optional<Frame> frame_from(Reader& reader, FrameSetId set, Nanos time_ns) {
  return find_frame(reader, set, time_ns,
                    "SELECT * FROM stored_frames "
                    "WHERE set_id = ? AND start_ns >= ? ORDER BY start_ns, frame_index");
}

}  // namespace tickline::store
