#include "analysis/flight/triggers.hpp"

#include <algorithm>

#include "store/read/events.hpp"

namespace tickline::analysis {
namespace {

// Each costs a block of attributes, and a program may ask in every frame of a long recording.
// The last are read, and a saved file's own triggers are written last.
constexpr std::int64_t kMaxTriggers = 1000;
// A ring works out its times from ticks by itself.
constexpr Nanos kRoundingNs = 100'000;

Attribute view_of(const store::OwnedAttribute& owned) {
  Attribute attribute{owned.key};
  std::visit([&](const auto& value) { attribute.value = value; }, owned.value);
  return attribute;
}

std::vector<Trigger> read_markers(store::Reader& reader, TimeRange range, bool wants_holds) {
  const store::Catalog& catalog = reader.catalog();
  std::vector<Trigger> triggers;
  if (std::ranges::count(catalog.message_paths, kTriggerPath, &store::MessagePath::path) == 0)
    return triggers;
  const std::string hold = reason_of({TriggerKind::kHold});
  const std::string release = reason_of({TriggerKind::kRelease});
  store::Rows rows = reader.database().query(
      "SELECT id, track_id, time_ns FROM stored_messages "
      "WHERE path = ? AND is_marker AND site_id IS NULL AND (text IN (?, ?)) = ? "
      "ORDER BY id DESC LIMIT ?",
      kTriggerPath, hold, release, wants_holds, kMaxTriggers);
  while (rows.next()) {
    const auto track = store::checked_id<TrackId>(rows.integer(1), catalog.tracks);
    const Nanos time_ns = reader.to_capture_time(catalog.clock_of(track), rows.integer(2));
    if (!range.contains(time_ns)) continue;
    const std::vector<store::OwnedAttribute> owned =
        attributes_of(reader, track, store::AttributeOwner::kMessage, rows.integer(0), time_ns);
    std::vector<Attribute> attributes(owned.size());
    std::ranges::transform(owned, attributes.begin(), view_of);
    const std::optional<Trigger> trigger =
        trigger_of({track, time_ns, Severity::kInfo, true, kTriggerPath}, attributes);
    if (trigger) triggers.push_back(*trigger);
  }
  std::ranges::stable_sort(triggers, {}, &Trigger::time_ns);
  return triggers;
}

}  // namespace

std::vector<Trigger> read_triggers(store::Reader& reader, TimeRange range) {
  return read_markers(reader, range, false);
}

std::vector<Trigger> read_holds(store::Reader& reader) {
  return read_markers(reader, {}, true);
}

std::vector<Trigger> without_leftovers(std::vector<Trigger> triggers) {
  Nanos last_ns = -kMaxTime;
  for (const Trigger& trigger : triggers) {
    if (trigger.kind != TriggerKind::kExit) last_ns = std::max(last_ns, trigger.time_ns);
  }
  std::erase_if(triggers, [&](const Trigger& trigger) {
    return trigger.start_ns() < -kRoundingNs && trigger.time_ns < last_ns;
  });
  return triggers;
}

const Trigger& worst_of(const std::vector<Trigger>& triggers) {
  return *std::ranges::min_element(triggers, is_worse);
}

std::int64_t joined_stretches(store::Reader& reader) {
  store::Rows rows = reader.database().query(
      "SELECT count(*) - count(DISTINCT rtrim(identity, '0123456789')) FROM sources "
      "WHERE identity GLOB ? || '*[0-9]'",
      kFlightSource);
  return rows.next() ? rows.integer(0) : 0;
}

bool is_saved_stretch(store::Reader& reader) {
  store::Rows rows = reader.database().query(
      "SELECT count(*), sum(instr(identity, ?) = 1) FROM sources WHERE identity NOT LIKE '%:whole'",
      kFlightSource);
  return rows.next() && rows.integer(0) == 1 && rows.integer(1) == 1;
}

}  // namespace tickline::analysis
