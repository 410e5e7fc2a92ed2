#pragma once

#include <cmath>

#include "model/definitions.hpp"

namespace tickline::store {

// With a larger drift the mapping could run backwards. Real clocks stay under 0.001.
inline bool is_plausible(const Clock& clock) {
  return std::abs(clock.drift) <= 0.1;
}

// Never decreases as the time grows.
inline Nanos to_main_clock(const Clock& clock, Nanos time_ns) {
  const Nanos shifted_ns = saturating_add(time_ns, clock.offset_ns);
  if (clock.drift == 0) return shifted_ns;
  const auto since_ns = static_cast<double>(saturating_subtract(time_ns, clock.reference_ns));
  return saturating_add(shifted_ns, static_cast<Nanos>(since_ns * clock.drift));
}

}  // namespace tickline::store
