#pragma once

// The events of model/activity.hpp as rows of blocks, and back. The way back takes the event's
// first time as it should be shown, and throws Damage.

#include "model/activity.hpp"
#include "store/codec/row_block.hpp"

namespace tickline::store {

struct Catalog;

Row to_row(const LockEvent& event);
Row to_row(const ThreadSlice& slice);
Row to_row(const StackSample& sample);
Row to_row(const Allocation& allocation);
Row to_row(const Pause& pause);
Row to_row(const LoopEvent& event);

LockEvent lock_event_from(const Catalog& catalog, TrackId track, Nanos start_ns, const Row& row);
ThreadSlice thread_slice_from(TrackId track, Nanos start_ns, const Row& row);
StackSample stack_sample_from(TrackId track, Nanos time_ns, const Row& row);
Allocation allocation_from(const Catalog& catalog, PlotId pool, Nanos time_ns, const Row& row);
Pause pause_from(const Catalog& catalog, Nanos start_ns, const Row& row);
LoopEvent loop_event_from(const Catalog& catalog, LoopId loop, Nanos start_ns, const Row& row);

}  // namespace tickline::store
