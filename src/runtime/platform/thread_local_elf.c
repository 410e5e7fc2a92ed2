// This file is compiled with TLS descriptors. Before glibc 2.40 their slow path could clobber
// vector registers, so these functions must stay real calls, across which no such register is live.

#include "runtime/platform/thread_local.h"

#if __has_attribute(noipa)
#define TL_REAL_CALL __attribute__((noipa))
#else
#define TL_REAL_CALL __attribute__((noinline))
#endif

__thread tl_impl_cursor* tl_impl_thread_cursor;
static __thread TlThread this_thread;
static __thread TlTrackedThread tracked_thread;
static __thread char noted_name[kTlMaxNotedNameBytes + 1];

TL_REAL_CALL tl_impl_cursor* tl_impl_load_cursor(void) {
  return tl_impl_thread_cursor;
}

TL_REAL_CALL void tl_rt_store_cursor(tl_impl_cursor* cursor) {
  tl_impl_thread_cursor = cursor;
}

TL_REAL_CALL TlThread* tl_rt_this_thread(void) {
  return &this_thread;
}

TL_REAL_CALL TlTrackedThread* tl_rt_own_tracked_thread(void) {
  return &tracked_thread;
}

TL_REAL_CALL char* tl_rt_noted_thread_name(void) {
  return noted_name;
}
