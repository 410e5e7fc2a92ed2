// The latest of each record that sets something, such as a frame budget. A recorder that attaches
// has missed it, and a ring forgets it, so it is written again.

#pragma once

#include "runtime/thread.h"

// Does nothing for other records.
void tl_rt_keep_for_restating(uint32_t type, const void* payload);
// The next thread that leaves the inlined path writes them all.
void tl_rt_ask_to_restate(void);
// The thread has been acquired.
void tl_rt_restate(TlThread* thread);
