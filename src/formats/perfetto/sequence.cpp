#include "formats/perfetto/sequence.hpp"

#include "formats/perfetto/limits.hpp"

namespace tickline::formats::perfetto {

namespace {

constexpr std::size_t kEntryBytes = 96;

enum DefaultsField : std::uint32_t { kEventDefaults = 11, kClockId = 58 };
enum EventDefaultsField : std::uint32_t {
  kTrack = 11,
  kCounterTracks = 31,
  kRealCounterTracks = 45
};
enum EntryField : std::uint32_t { kId = 1, kText = 2 };

// By the field of InternedData.
std::optional<Table> table_of(std::uint32_t field) {
  switch (field) {
    case 1:
      return Table::kCategories;
    case 2:
      return Table::kNames;
    case 3:
      return Table::kKeys;
    case 4:
      return Table::kLocations;
    case 20:
      return Table::kLogBodies;
    case 29:
      return Table::kValues;
    default:
      return std::nullopt;
  }
}

double real_of(Number number) {
  const auto* integer = std::get_if<std::int64_t>(&number);
  return integer != nullptr ? static_cast<double>(*integer) : std::get<double>(number);
}

}  // namespace

Number sum(Number a, Number b) {
  const auto* first = std::get_if<std::int64_t>(&a);
  const auto* second = std::get_if<std::int64_t>(&b);
  std::int64_t exact = 0;
  if (first != nullptr && second != nullptr && !__builtin_add_overflow(*first, *second, &exact))
    return exact;
  return real_of(a) + real_of(b);
}

Number product(Number a, std::int64_t b) {
  const auto* integer = std::get_if<std::int64_t>(&a);
  std::int64_t exact = 0;
  if (integer != nullptr && !__builtin_mul_overflow(*integer, b, &exact)) return exact;
  return real_of(a) * static_cast<double>(b);
}

std::optional<ClockTime> Sequence::advance(const Packet& packet, const Clocks& clocks,
                                           const Spot& spot) {
  if (packet.head.clears_state) clear();
  if (packet.head.has_defaults) read_defaults(packet.defaults, spot);
  if (!is_lost()) read_interned(packet.interned, spot);
  if (const auto thread = OwnerDescriptor::thread_in(packet)) {
    thread_ = thread->owner;
    if (thread->reference_time_us) legacy_time_us_ = thread->reference_time_us;
  }
  if (!packet.snapshot.empty()) {
    read_snapshot(Snapshot(packet.snapshot), clocks, spot);
    // The snapshot sets the clocks, so its own time is no step.
    if (!packet.head.has_event) return std::nullopt;
  }
  return time_of(packet.head, clocks);
}

const std::string* Sequence::interned(Table table, std::uint64_t id) const {
  const auto& entries = tables_[static_cast<std::size_t>(table)];
  const auto found = entries.find(id);
  return found == entries.end() || is_lost() ? nullptr : &found->second;
}

std::optional<std::int64_t> Sequence::step_legacy_time_us(std::int64_t step_us) {
  if (!legacy_time_us_ || is_lost()) return std::nullopt;
  return legacy_time_us_ = saturating_add(*legacy_time_us_, step_us);
}

std::optional<Number> Sequence::step_counter(std::uint64_t track, Number step, const Spot& spot) {
  if (is_lost() || (!counters_.contains(track) && !spend(kEntryBytes, spot))) return std::nullopt;
  Number& value = counters_[track];
  return value = sum(value, step);
}

void Sequence::clear() {
  state_ = State::kWhole;
  defaults_ = {};
  legacy_time_us_.reset();
  tables_ = {};
  counters_.clear();
  std::erase_if(clocks_, [](const auto& clock) { return clock.second.reading.is_incremental; });
  all_spent_bytes_ -= spent_bytes_;
  spent_bytes_ = clocks_.size() * kEntryBytes;
  all_spent_bytes_ += spent_bytes_;
}

bool Sequence::spend(std::size_t bytes, const Spot& spot) {
  if (all_spent_bytes_ + bytes > kMaxSequenceBytes) {
    spot.note(kTooMuchState);
    return false;
  }
  all_spent_bytes_ += bytes;
  spent_bytes_ += bytes;
  return true;
}

void Sequence::read_defaults(std::string_view message, const Spot& spot) {
  const auto bytes_of = [](const Defaults& lists) {
    return (lists.counter_tracks.capacity() + lists.real_counter_tracks.capacity()) *
           sizeof(std::uint64_t);
  };
  Defaults defaults;
  for (Field field(message); field.next();) {
    if (field.number() == kClockId) defaults.clock = field.uint32();
    if (field.number() != kEventDefaults) continue;
    for (Field part(field.bytes()); part.next();) {
      if (part.number() == kTrack) defaults.track = part.uint64();
      if (part.number() == kCounterTracks) part.append_varints(defaults.counter_tracks);
      if (part.number() == kRealCounterTracks) part.append_varints(defaults.real_counter_tracks);
    }
  }
  if (bytes_of(defaults) > bytes_of(defaults_) && !spend(bytes_of(defaults), spot)) {
    defaults = {.clock = defaults.clock, .track = defaults.track};
  }
  defaults_ = std::move(defaults);
}

void Sequence::read_interned(std::string_view message, const Spot& spot) {
  for (Field field(message); field.next();) {
    const std::optional<Table> table = table_of(field.number());
    if (!table) continue;
    std::uint64_t id = 0;
    std::string_view text;
    for (Field part(field.bytes()); part.next();) {
      if (part.number() == kId) id = part.uint64();
      if (part.number() == kText) text = part.bytes();
    }
    if (id == 0) continue;
    std::string value = table == Table::kLocations ? std::string(field.bytes()) : spot.text(text);
    auto& entries = tables_[static_cast<std::size_t>(*table)];
    const auto known = entries.find(id);
    if (known != entries.end() && known->second == value) continue;
    if (spend(kEntryBytes + value.size(), spot)) {
      entries[id] = std::move(value);
    } else {
      entries.erase(id);
    }
  }
}

void Sequence::read_snapshot(const Snapshot& snapshot, const Clocks& clocks, const Spot& spot) {
  // The moment, on the clock that is nearest to the trace's.
  ClockTime anchor;
  int best_rank = 0;
  for (const Snapshot::Reading& reading : snapshot.readings) {
    ClockTime time{reading.clock, reading.time_ns};
    int rank =
        2 + int{clocks.is_related(reading.clock)} + int{clocks.is_trace_clock(reading.clock)};
    if (is_sequence_clock(reading.clock)) {
      const auto known = clocks_.find(reading.clock);
      if (known == clocks_.end()) continue;
      const OwnClock& own = known->second;
      time = {own.anchor.clock,
              saturating_add(own.anchor.time_ns, reading.time_ns - own.reading.time_ns)};
      rank = 1;
    }
    if (rank > best_rank) anchor = time;
    best_rank = std::max(best_rank, rank);
  }
  for (const Snapshot::Reading& reading : snapshot.readings) {
    if (!is_sequence_clock(reading.clock)) continue;
    if (!clocks_.contains(reading.clock) && !spend(kEntryBytes, spot)) continue;
    if (anchor.clock == 0) anchor = {reading.clock, reading.time_ns};
    clocks_[reading.clock] = {reading, anchor};
  }
}

std::optional<ClockTime> Sequence::time_of(const Packet::Head& head, const Clocks& clocks) {
  if (!head.has_timestamp) return std::nullopt;
  if (head.clock == 0 && defaults_.clock != 0 && is_lost()) return std::nullopt;
  std::uint32_t clock = head.clock != 0 ? head.clock : defaults_.clock;
  if (clock == 0) clock = kBootClock;
  auto ticks = static_cast<std::int64_t>(head.timestamp);
  if (!is_sequence_clock(clock)) {
    const std::optional<Nanos> time_ns = to_nanos(ticks, clocks.unit_ns(clock));
    if (!time_ns) return std::nullopt;
    return ClockTime{clock, *time_ns};
  }

  const auto found = clocks_.find(clock);
  if (found == clocks_.end()) return std::nullopt;
  OwnClock& own = found->second;
  if (own.reading.is_incremental) {
    if (is_lost()) return std::nullopt;
    ticks = own.reading.ticks = saturating_add(own.reading.ticks, ticks);
  }
  const std::optional<Nanos> time_ns = to_nanos(ticks, own.reading.unit_ns);
  if (!time_ns) return std::nullopt;
  return ClockTime{own.anchor.clock,
                   saturating_add(own.anchor.time_ns, *time_ns - own.reading.time_ns)};
}

}  // namespace tickline::formats::perfetto
