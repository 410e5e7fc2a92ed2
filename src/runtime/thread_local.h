// The library's only thread-local storage.

#pragma once

#include "runtime/thread.h"
#include "runtime/tracking/state.h"

void tl_rt_store_cursor(tl_impl_cursor* cursor);
// Used only in the owner.
TlThread* tl_rt_this_thread(void);
// Used only in the copy that holds the TlTracking.
TlTrackedThread* tl_rt_own_tracked_thread(void);
