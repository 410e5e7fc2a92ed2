#pragma once

// What a waiting thread waited for: a GPU here, and other threads in workers.hpp.

#include "analysis/why/baseline.hpp"
#include "analysis/why/growth.hpp"

namespace tickline::analysis {

// Whether it is sleep or a wait for a condition, which name nobody who is in the way.
bool is_open_wait(const store::Catalog& catalog, const Cause& cause);

inline double length_of(const Place& place) {
  return static_cast<double>(place.duration_ns);
}

// How much of the stretch the track spends in zones of work that end by the deadline.
double busy_ns(Evidence& evidence, TrackId track, const Place& stretch, Nanos deadline_ns);

// On how many of the tracks the suspect occurs in the late frame.
std::size_t count_tracks(ProfileCache& profiles, const Case& frames,
                         const std::vector<TrackId>& tracks, const Suspect& suspect);

// Moves growth from the suspects' waits to a new suspect, as far as the process's GPU was busy
// during them and busier than in typical frames.
void blame_gpu(Evidence& evidence, ProfileCache& profiles, const Case& frames,
               const Comparison& own, std::vector<Suspect>& suspects);

}  // namespace tickline::analysis
