// These must stay real calls: a fiber may come back on another thread.

#include "runtime/platform/platform_windows.h"
#include "runtime/platform/thread_local.h"

static TL_THREAD_LOCAL tl_impl_cursor* thread_cursor;
static TL_THREAD_LOCAL TlThread this_thread;
static TL_THREAD_LOCAL TlTrackedThread tracked_thread;
static TL_THREAD_LOCAL char noted_name[kTlMaxNotedNameBytes + 1];

__attribute__((noinline)) tl_impl_cursor* tl_impl_load_cursor(void) {
  return *TL_OF_THIS_THREAD(thread_cursor);
}

__attribute__((noinline)) void tl_rt_store_cursor(tl_impl_cursor* cursor) {
  *TL_OF_THIS_THREAD(thread_cursor) = cursor;
}

__attribute__((noinline)) TlThread* tl_rt_this_thread(void) {
  return TL_OF_THIS_THREAD(this_thread);
}

__attribute__((noinline)) TlTrackedThread* tl_rt_own_tracked_thread(void) {
  return TL_OF_THIS_THREAD(tracked_thread);
}

__attribute__((noinline)) char* tl_rt_noted_thread_name(void) {
  return *TL_OF_THIS_THREAD(noted_name);
}
