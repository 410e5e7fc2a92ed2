#include "runtime/tracking/state.h"

#include <string.h>

#include "runtime/module/process_wide.h"
#include "runtime/platform/platform.h"
#include "runtime/platform/thread_local.h"
#include "runtime/tracking/ids.h"

static uint64_t unwiped_secret[kTlSecretWords];
static TlTracking own;
TlTracking* tl_rt_joined_tracking;
static TlOnce join_once;

// Older kernels wipe no page.
static void after_fork_in_child(void) {
  memset(own.secret, 0, sizeof unwiped_secret);
  own.attributes.is_being_written = 0;
}

static void join(void) {
  own.size_bytes = sizeof own;
  own.this_thread = tl_rt_own_tracked_thread;
  own.secret = unwiped_secret;
  TlTracking* found = tl_rt_process_wide(kTlSlotTracking, NULL);
  if (found == NULL) {
    uint64_t* page = tl_rt_map_page_wiped_by_fork();
    if (page != NULL) own.secret = page;
    tl_rt_draw_secret(own.secret);
    tl_rt_at_fork(NULL, after_fork_in_child);
    found = tl_rt_process_wide(kTlSlotTracking, &own);
  }
  __atomic_store_n(&tl_rt_joined_tracking, found, __ATOMIC_RELEASE);
}

// Joining at load keeps system calls out of the first step. Only a module that tracks has this.
__attribute__((constructor(101))) static void join_at_load(void) {
  tl_rt_run_once(&join_once, join);
}

TlTracking* tl_rt_join_tracking(void) {
  // A call from inside join, as from an instrumented malloc, gets this copy's own.
  return tl_rt_run_once(&join_once, join) ? tl_rt_joined_tracking : &own;
}
