// The thread that carries a process's events to a recorder on another machine, or to spool files.
// The threads that record never wake it and never wait for it.

#pragma once

#include "runtime/transport/transport.h"
#include "tickline/remote.h"

// Starts a run on the process's segment. Returns false if there is no memory or no thread.
bool tl_rt_start_sender(void);
// In a forked child, which has no such thread.
void tl_rt_forget_sender(void);

// The owner's side of the functions in tickline/remote.h.
bool tl_rt_flush_remote(bool finishes_file);
void tl_rt_on_spool_file(tl_spool_callback callback, void* user);
