#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/time.hpp"

namespace tickline::record {

// Turns ticks into nanoseconds along straight lines between readings of both clocks. Events are
// decoded only after a later reading, so it needs no calibration and follows a clock that is
// slewed.
class TickConverter {
 public:
  // Short enough that its length times its slope fits in 64 bits.
  struct Line {
    std::uint64_t first_ticks = 0;
    std::uint64_t length_ticks = 0;
    Nanos first_ns = 0;
    std::uint64_t slope = 0;  // Nanoseconds in 2^32 ticks.

    bool covers(std::uint64_t ticks) const { return ticks - first_ticks < length_ticks; }
    Nanos to_ns(std::uint64_t ticks) const {
      return first_ns + static_cast<Nanos>((ticks - first_ticks) * slope >> 32);
    }
  };

  void add_reading(std::uint64_t ticks, Nanos time_ns);

  // Over all readings; 0 before there are two.
  std::int64_t ticks_per_second() const;

  // Nothing if the ticks lie well outside the readings, as only damaged ones do.
  std::optional<Line> line_at(std::uint64_t ticks) const;
  std::optional<Nanos> to_ns(std::uint64_t ticks) const;

 private:
  struct Reading {
    std::uint64_t ticks;
    Nanos time_ns;
  };

  std::vector<Reading> readings_;
};

}  // namespace tickline::record
