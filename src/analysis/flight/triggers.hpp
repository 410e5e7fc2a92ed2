#pragma once

#include <vector>

#include "model/trigger.hpp"
#include "store/reader.hpp"

namespace tickline::analysis {

// In capture time and in its order, without holds and releases.
std::vector<Trigger> read_triggers(store::Reader& reader, TimeRange range = {});
// Those two.
std::vector<Trigger> read_holds(store::Reader& reader);
// A ring may still hold the trigger of an earlier save, but no longer the start of what was late.
std::vector<Trigger> without_leftovers(std::vector<Trigger> triggers);
// The earliest of the worst. There must be one.
const Trigger& worst_of(const std::vector<Trigger>& triggers);
// Whether it is one file that `record --keep` saved.
bool is_saved_stretch(store::Reader& reader);
// How many such files it holds beyond the first of each recording.
std::int64_t joined_stretches(store::Reader& reader);

}  // namespace tickline::analysis
