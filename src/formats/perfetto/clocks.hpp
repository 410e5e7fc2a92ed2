#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "formats/perfetto/wire.hpp"

namespace tickline::formats::perfetto {

inline constexpr std::uint32_t kMonotonicClock = 3;
inline constexpr std::uint32_t kBootClock = 6;

inline bool is_sequence_clock(std::uint32_t clock) {
  return clock >= 64 && clock < 128;
}

// Nothing if it is beyond ±kMaxTime.
std::optional<Nanos> to_nanos(std::int64_t ticks, std::int64_t unit_ns);

// The readings of several clocks at one moment.
struct Snapshot {
  struct Reading {
    std::uint32_t clock = 0;
    bool is_incremental = false;
    std::int64_t ticks = 0;
    std::int64_t unit_ns = 1;
    Nanos time_ns = 0;
  };

  // Throws Malformed. Readings that are out of range are left out.
  explicit Snapshot(std::string_view message);

  std::vector<Reading> readings;
  std::uint32_t primary_clock = 0;
};

// Converts the clocks that all sequences share to the trace's clock.
class Clocks {
 public:
  void add(const Snapshot& snapshot, std::uint32_t machine, const Spot& spot);
  // Call it after the last add, and before the rest.
  void settle(std::uint32_t machine);

  bool is_trace_clock(std::uint32_t clock) const { return clock == trace_clock_; }
  bool is_related(std::uint32_t clock) const {
    return clock == trace_clock_ || offsets_.contains(clock);
  }
  std::int64_t unit_ns(std::uint32_t clock) const;
  // By the clock's latest snapshot up to that time, or else its first. Nothing if the result is out
  // of range. In a trace with no snapshots, the first clock that is asked for is the trace's.
  std::optional<Nanos> to_trace_time(std::uint32_t clock, Nanos time_ns, const Spot& spot);

 private:
  struct Moment {
    std::uint32_t machine;
    Snapshot snapshot;
  };
  // By the clock's own time: what to add to get the trace's.
  using Offsets = std::map<Nanos, Nanos>;

  void choose_trace_clock();
  bool relate_neighbours();
  std::optional<Nanos> convert(std::uint32_t clock, Nanos time_ns) const;

  std::vector<Moment> moments_;
  std::size_t reading_count_ = 0;
  std::uint32_t trace_clock_ = 0;
  std::map<std::uint32_t, Offsets> offsets_;
  std::map<std::uint32_t, std::int64_t> units_ns_;
};

}  // namespace tickline::formats::perfetto
