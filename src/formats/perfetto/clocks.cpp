#include "formats/perfetto/clocks.hpp"

#include <algorithm>

#include "formats/perfetto/limits.hpp"

namespace tickline::formats::perfetto {

namespace {

enum SnapshotField : std::uint32_t { kClocks = 1, kPrimaryClock = 2 };
enum ClockField : std::uint32_t { kId = 1, kTimestamp = 2, kIsIncremental = 3, kUnit = 4 };

}  // namespace

std::optional<Nanos> to_nanos(std::int64_t ticks, std::int64_t unit_ns) {
  Nanos time_ns = 0;
  if (__builtin_mul_overflow(ticks, unit_ns, &time_ns)) return std::nullopt;
  if (time_ns > kMaxTime || time_ns < -kMaxTime) return std::nullopt;
  return time_ns;
}

Snapshot::Snapshot(std::string_view message) {
  for (Field field(message); field.next();) {
    if (field.number() == kPrimaryClock) primary_clock = field.uint32();
    if (field.number() != kClocks || readings.size() == kMaxListItems) continue;
    Reading reading;
    for (Field part(field.bytes()); part.next();) {
      if (part.number() == kId) reading.clock = part.uint32();
      if (part.number() == kTimestamp) reading.ticks = part.int64();
      if (part.number() == kIsIncremental) reading.is_incremental = part.truth();
      if (part.number() == kUnit && part.int64() > 0) reading.unit_ns = part.int64();
    }
    const std::optional<Nanos> time_ns = to_nanos(reading.ticks, reading.unit_ns);
    if (!time_ns || reading.clock == 0) continue;
    reading.time_ns = *time_ns;
    readings.push_back(reading);
  }
}

void Clocks::add(const Snapshot& snapshot, std::uint32_t machine, const Spot& spot) {
  Snapshot shared = snapshot;
  std::erase_if(shared.readings,
                [](const auto& reading) { return is_sequence_clock(reading.clock); });
  // Sequences tie their own clocks to one shared clock all the time, which tells nothing new.
  const bool is_telling = shared.readings.size() > 1 || shared.primary_clock != 0 ||
                          (shared.readings.size() == 1 && shared.readings[0].unit_ns != 1);
  if (!is_telling) return;
  if (reading_count_ >= kMaxClockReadings) return spot.note(kTooMuchState);
  reading_count_ += std::max<std::size_t>(shared.readings.size(), 1);
  moments_.push_back({machine, shared});  // A copy has no spare capacity.
}

void Clocks::settle(std::uint32_t machine) {
  std::erase_if(moments_, [&](const Moment& moment) { return moment.machine != machine; });
  for (const Moment& moment : moments_) {
    for (const Snapshot::Reading& reading : moment.snapshot.readings) {
      units_ns_[reading.clock] = reading.unit_ns;
    }
  }
  choose_trace_clock();
  for (int hops = 0; hops < kMaxClockHops && relate_neighbours(); ++hops) continue;
  std::vector<Moment>().swap(moments_);
}

void Clocks::choose_trace_clock() {
  for (const Moment& moment : moments_) {
    if (trace_clock_ == 0) trace_clock_ = moment.snapshot.primary_clock;
  }
  for (const std::uint32_t usual : {kBootClock, kMonotonicClock}) {
    if (trace_clock_ == 0 && units_ns_.contains(usual)) trace_clock_ = usual;
  }
  if (trace_clock_ == 0 && !units_ns_.empty()) trace_clock_ = units_ns_.begin()->first;
}

// Relates the clocks that share a snapshot with a related one. Returns false if there are none.
bool Clocks::relate_neighbours() {
  std::map<std::uint32_t, Offsets> found;
  for (const Moment& moment : moments_) {
    std::optional<Nanos> trace_ns;
    for (const Snapshot::Reading& reading : moment.snapshot.readings) {
      if (!trace_ns && is_related(reading.clock))
        trace_ns = convert(reading.clock, reading.time_ns);
    }
    if (!trace_ns) continue;
    for (const Snapshot::Reading& reading : moment.snapshot.readings) {
      if (!is_related(reading.clock))
        found[reading.clock][reading.time_ns] = *trace_ns - reading.time_ns;
    }
  }
  if (found.empty()) return false;
  offsets_.merge(found);
  return true;
}

std::int64_t Clocks::unit_ns(std::uint32_t clock) const {
  const auto found = units_ns_.find(clock);
  return found == units_ns_.end() ? 1 : found->second;
}

std::optional<Nanos> Clocks::to_trace_time(std::uint32_t clock, Nanos time_ns, const Spot& spot) {
  if (trace_clock_ == 0) trace_clock_ = clock;
  if (!is_related(clock)) spot.note(kUnrelatedClock);
  return convert(clock, time_ns);
}

std::optional<Nanos> Clocks::convert(std::uint32_t clock, Nanos time_ns) const {
  const auto found = offsets_.find(clock);
  if (found == offsets_.end()) return to_nanos(time_ns, 1);
  auto latest = found->second.upper_bound(time_ns);
  if (latest != found->second.begin()) --latest;
  return to_nanos(saturating_add(time_ns, latest->second), 1);
}

}  // namespace tickline::formats::perfetto
