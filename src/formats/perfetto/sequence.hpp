#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/perfetto/clocks.hpp"
#include "formats/perfetto/packets.hpp"
#include "formats/perfetto/tracks.hpp"

namespace tickline::formats::perfetto {

enum class Table : std::uint8_t { kCategories, kNames, kKeys, kLocations, kLogBodies, kValues };

// A time on a clock that all sequences share.
struct ClockTime {
  std::uint32_t clock = 0;
  Nanos time_ns = 0;
};

// What the packets of one writer, usually a thread, leave to be understood from earlier ones.
class Sequence {
 public:
  struct Defaults {
    std::uint32_t clock = 0;
    std::optional<std::uint64_t> track;
    std::vector<std::uint64_t> counter_tracks;
    std::vector<std::uint64_t> real_counter_tracks;
  };

  // All sequences count their memory in `spent_bytes`.
  explicit Sequence(std::size_t& spent_bytes) : all_spent_bytes_(spent_bytes) {}

  // Applies all of a packet but its event, and returns its time if it has a usable one. Throws
  // Malformed.
  std::optional<ClockTime> advance(const Packet& packet, const Clocks& clocks, const Spot& spot);
  // Packets are missing here.
  void lose() { state_ = State::kLost; }

  // Whether packets went missing since the state was last cleared.
  bool is_lost() const { return state_ == State::kLost; }
  // Whether it was cleared, and not lost since.
  bool is_whole() const { return state_ == State::kWhole; }
  const Defaults& defaults() const { return defaults_; }
  // The thread of events that name no track. As in Perfetto, it outlasts a clearing.
  const Owner& thread() const { return thread_; }

  // Text, or the message of a location. Nothing if it is not defined, or the state is lost.
  const std::string* interned(Table table, std::uint64_t id) const;
  // These two add a step to a running value, and return nothing if that is not known.
  std::optional<std::int64_t> step_legacy_time_us(std::int64_t step_us);
  std::optional<Number> step_counter(std::uint64_t track, Number step, const Spot& spot);

 private:
  enum class State : std::uint8_t { kNeverCleared, kWhole, kLost };
  struct OwnClock {
    Snapshot::Reading reading;  // If it is incremental, the ticks move with each packet.
    ClockTime anchor;           // The moment of the reading.
  };

  void clear();
  bool spend(std::size_t bytes, const Spot& spot);
  void read_defaults(std::string_view message, const Spot& spot);
  void read_interned(std::string_view message, const Spot& spot);
  void read_snapshot(const Snapshot& snapshot, const Clocks& clocks, const Spot& spot);
  std::optional<ClockTime> time_of(const Packet::Head& head, const Clocks& clocks);

  std::size_t& all_spent_bytes_;
  std::size_t spent_bytes_ = 0;
  State state_ = State::kNeverCleared;
  Defaults defaults_;
  Owner thread_;
  std::optional<std::int64_t> legacy_time_us_;
  std::array<std::unordered_map<std::uint64_t, std::string>, 6> tables_;
  std::map<std::uint32_t, OwnClock> clocks_;
  std::map<std::uint64_t, Number> counters_;
};

// As an integer while that is exact.
Number sum(Number a, Number b);
Number product(Number a, std::int64_t b);

}  // namespace tickline::formats::perfetto
