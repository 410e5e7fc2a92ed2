#pragma once

// Reads the events of model/activity.hpp. Those with a length are visited if they touch the range,
// unclipped; the others if it holds them. They come in the order of their starts within a block,
// and blocks overlap where events ended out of that order.

#include <functional>

#include "model/activity.hpp"
#include "store/reader.hpp"

namespace tickline::store {

void for_each_lock_event(Reader& reader, TrackId track, TimeRange range,
                         const std::function<void(const LockEvent&)>& visit);
void for_each_thread_slice(Reader& reader, TrackId track, TimeRange range,
                           const std::function<void(const ThreadSlice&)>& visit);
void for_each_stack_sample(Reader& reader, TrackId track, TimeRange range,
                           const std::function<void(const StackSample&)>& visit);
void for_each_allocation(Reader& reader, PlotId pool, TimeRange range,
                         const std::function<void(const Allocation&)>& visit);
void for_each_pause(Reader& reader, ProcessId process, TimeRange range,
                    const std::function<void(const Pause&)>& visit);
// These come in the order of their starts, also across blocks.
void for_each_loop_event(Reader& reader, LoopId loop, TimeRange range,
                         const std::function<void(const LoopEvent&)>& visit);

}  // namespace tickline::store
