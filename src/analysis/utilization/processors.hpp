#pragma once

// What a process had to run on: its scheduler's processors, or else its threads.

#include <optional>
#include <vector>

#include "analysis/utilization/pauses.hpp"
#include "store/read/track_lives.hpp"

namespace tickline::analysis {

// One unbroken time in which a processor was there.
struct ProcessorLife {
  store::Life life;
  std::optional<TrackId> track;  // None: a scheduler's processor on which nothing ever ran.
};

struct ProcessProcessors {
  ProcessId process{};
  store::Life span;  // In which its pauses are known.
  std::vector<ProcessorLife> lives;
  bool is_scheduled = false;
};

// Of each process that has pauses, cut to the choice's range and narrowed to its threads.
std::vector<ProcessProcessors> find_processors(store::Reader& reader,
                                               const UtilizationChoice& choice,
                                               const GatheredPauses& pauses);

}  // namespace tickline::analysis
