// The threads that may take the inlined path in a process that recorders attach to. A thread knows
// nothing of the zones that began or ended between two recordings, so its first event in the next
// one must come to the library, which starts it afresh.

#pragma once

#include "runtime/thread.h"

// Leaves the thread's `listed_at` 0 if there is no room.
void tl_rt_list_thread(TlThread* thread);
void tl_rt_unlist_thread(TlThread* thread);
// In a forked child.
void tl_rt_forget_threads(void);
// Counts a new recording, and sends each listed thread's next event to the library.
void tl_rt_outdate_threads(void);
