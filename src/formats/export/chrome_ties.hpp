#pragma once

#include <cstdint>
#include <vector>

#include "model/time.hpp"

namespace tickline::formats {

// Readers such as speedscope add `ts` and `dur` as doubles. Where two edges of zones have the same
// time, the rounding decides their order, and the wrong one leaves a zone open to the end of its
// thread. A zone of no length does that too. So such edges are moved apart, by so little that they
// round to the same nanosecond.
class ChromeTies {
 public:
  // Doubles tell these apart in the first five hours of a thread.
  static constexpr int kStepsPerNs = 100;

  struct Nudge {
    int start_steps = 0;
    int duration_steps = 0;
  };

  // Takes the zones of one thread by their start, parents first.
  Nudge place(Nanos start_ns, Nanos duration_ns);

 private:
  struct End {
    Nanos time_ns;
    int early_steps;
  };

  std::vector<End> open_;
  Nanos latest_end_ns_ = INT64_MIN;
  bool has_fractions_ = false;  // Sums of whole microseconds are exact.
};

}  // namespace tickline::formats
