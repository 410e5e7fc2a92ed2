// Looks at each record as the sender packs it, and makes candidates of what was late. So the
// program's own threads do nothing for that. The tables have fixed sizes.

#pragma once

#include "runtime/remote/batch.h"

void tl_rt_start_watching(void);
void tl_rt_watch_record(const TlBatchFrame* frame, uint32_t type, const uint64_t* payload,
                        uint64_t ticks);

// The parts of those two. Their records have real times.
void tl_rt_start_watching_loops(void);
void tl_rt_watch_loop(const TlLoopRecord* record);
// Wake-ups may be missing.
void tl_rt_cool_loops(void);

void tl_rt_start_watching_steps(void);
void tl_rt_watch_step(const TlStepRecord* record);
void tl_rt_watch_step_end(uint64_t id, int64_t time_ns);
