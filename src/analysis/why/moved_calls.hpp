#pragma once

// A call that is missing in one place and extra in another has only moved, and is no growth. These
// functions rewrite the typical frames as if it had always been made where it is now.

#include "analysis/why/baseline.hpp"
#include "analysis/why/growth.hpp"

namespace tickline::analysis {

// Between call paths. Case::compare() does it.
void follow_moves(const Evidence& evidence, Comparison& comparison);

// From the process's other threads to the `compared` ones. It reads only threads that have a zone
// which the suspects say is new or ran more often. Returns whether any call had moved.
bool follow_moves_between_threads(Evidence& evidence, ProfileCache& profiles, const Case& frames,
                                  const std::vector<TrackId>& compared,
                                  const std::vector<Suspect>& suspects, Comparison& comparison);

// Work that the frame's own thread took over may be what made it late. This gives the suspects back
// what they had `before` the moves, as far as nothing else explains the excess.
void blame_moves(const std::vector<Suspect>& before, Nanos excess_ns,
                 std::vector<Suspect>& suspects);

}  // namespace tickline::analysis
