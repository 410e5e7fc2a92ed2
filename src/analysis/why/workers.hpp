#pragma once

#include "analysis/why/baseline.hpp"
#include "analysis/why/growth.hpp"

namespace tickline::analysis {

struct Workers {
  Comparison comparison;
  std::vector<Suspect> suspects;  // They share the wait's excess, and the first explains it best.
};

// What grew on the threads that worked during the longest stretch of an open wait, if that is
// enough to explain it.
Workers find_workers(Evidence& evidence, ProfileCache& profiles, const Case& frames,
                     const Cause& wait);

}  // namespace tickline::analysis
