// The latest of each record that sets something, such as a frame budget. A recorder that attaches
// has missed it, and a ring forgets it, so it is written again.

#pragma once

#include "runtime/thread.h"

// Does nothing for other records.
void tl_rt_keep_for_restating(uint32_t type, const void* payload);
// The next thread that leaves the inlined path writes them all.
void tl_rt_ask_to_restate(void);
// The same, and it sends this thread's next event there.
void tl_rt_restate_before_next_event(tl_impl_cursor* cursor);
// The thread has been acquired.
void tl_rt_restate(TlThread* thread);

// A forked child is a new process to the recorder, but has its parent's holds and budgets. The
// budgets wait for its first frame, so that a child without frames gets no empty frame sets.
void tl_rt_restate_for_child(void);
void tl_rt_restate_budgets_in_child(tl_impl_cursor* cursor);
