#pragma once

// What a waiting thread waited for: a GPU, or other threads.

#include "analysis/why/baseline.hpp"
#include "analysis/why/growth.hpp"

namespace tickline::analysis {

// Whether it is sleep or a wait for a condition, which name nobody who is in the way.
bool is_open_wait(const store::Catalog& catalog, const Cause& cause);

// Moves growth from the suspects' waits to a new suspect, as far as the process's GPU was busy
// during them and busier than in typical frames.
void blame_gpu(Evidence& evidence, ProfileCache& profiles, const Case& frames,
               const Comparison& own, std::vector<Suspect>& suspects);

struct Workers {
  Comparison comparison;
  std::vector<Suspect> suspects;
};

// What grew on the threads that worked during the longest stretch of an open wait, if that is
// enough to explain it.
Workers find_workers(Evidence& evidence, ProfileCache& profiles, const Case& frames,
                     const Cause& wait);

}  // namespace tickline::analysis
