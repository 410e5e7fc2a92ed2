#pragma once

#include <optional>
#include <string>

#include "record/kernel/perf_ring.hpp"

namespace tickline::record {

// What may stand between this process and perf events.
struct PerfPolicy {
  std::optional<int> paranoid_level;
  bool has_seccomp_filter = false;

  static PerfPolicy of_this_process();
};

// The cause and the remedy, as part of a line.
std::string explain(const PerfRefusal& refusal, const PerfPolicy& policy);

}  // namespace tickline::record
