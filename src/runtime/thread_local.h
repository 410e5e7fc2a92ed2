// The library's only thread-local storage.

#pragma once

#include "runtime/thread.h"

void tl_rt_store_cursor(tl_impl_cursor* cursor);
// Used only in the owner.
TlThread* tl_rt_this_thread(void);
