// Ids that no other thread, fork or device draws, with no system call but a process's first.

#pragma once

#include "runtime/tracking/state.h"

// Fills the words that are 0. None is 0 afterwards.
void tl_rt_draw_secret(uint64_t* secret);

// Never 0. A thread counts up from a random number, which compresses well.
uint64_t tl_rt_draw_step_id(TlTrackedThread* thread);
// Random, with a low half that is not 0.
void tl_rt_draw_trace_id(TlTrackedThread* thread, int64_t now_ns, tl_context* context);
// Never 0, and different in a forked child.
uint32_t tl_rt_process_tag(TlTrackedThread* thread);
