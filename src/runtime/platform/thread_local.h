// The library's only thread-local storage.

#pragma once

#include "runtime/thread.h"
#include "runtime/tracking/state.h"

enum { kTlMaxNotedNameBytes = 127 };

// What this module was told before there was an owner. It has room for a terminator.
char* tl_rt_noted_thread_name(void);
void tl_rt_store_cursor(tl_impl_cursor* cursor);
// Used only in the owner.
TlThread* tl_rt_this_thread(void);
// Used only in the copy that holds the TlTracking.
TlTrackedThread* tl_rt_own_tracked_thread(void);
