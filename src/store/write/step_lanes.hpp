#pragma once

#include <cstdint>
#include <vector>

#include "model/time.hpp"

namespace tickline::store {

// Gives each step of one track a lane in which it overlaps no other. Steps may come in any order,
// and need the fewest lanes in that of their starts.
class StepLanes {
 public:
  // Steps that find no room in the others share the last lane, and overlap there.
  static constexpr std::uint32_t kMaxLanes = 256;

  std::uint32_t place(Nanos start_ns, Nanos end_ns);

 private:
  // It is free before `first_ns`, after `last_ns`, and in one gap between them. Other gaps are
  // forgotten, which bounds the memory.
  struct Lane {
    Nanos first_ns = 0;
    Nanos last_ns = 0;
    Nanos gap_from_ns = 0;
    Nanos gap_to_ns = 0;

    bool take(Nanos start_ns, Nanos end_ns);
  };

  std::vector<Lane> lanes_;
};

}  // namespace tickline::store
