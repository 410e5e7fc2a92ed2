#include "runtime/module/module.h"

#include <stddef.h>

#include "runtime/late/lasting.h"
#include "runtime/platform/platform.h"
#include "runtime/platform/thread_local.h"
#include "runtime/process.h"

static const uint32_t kGateAtLoad = TL_IMPL_GATE_ON | kTlGateUnattached;
static const uint32_t kGateWithoutRecorder = TL_IMPL_GATE_OFF;

const uint32_t* tl_impl_gate = &kGateAtLoad;

static const TlOwner* owner;
static TlOnce start_once;

static void join(const TlOwner* found) {
  __atomic_store_n(&owner, found, __ATOMIC_RELEASE);
  __atomic_store_n(&tl_impl_gate, found->gate, __ATOMIC_RELEASE);
}

static void wake(TlWaking* waking) {
  tl_rt_tell_notes(waking, join);
}

static void start_module(void) {
  // First, so that an owner that appears meanwhile is either found or wakes this module.
  static const TlSleeper kSleeper = {tl_rt_offer_thread_names, wake};
  tl_rt_publish_sleeper(&kSleeper);
  const TlOwner* found = tl_rt_find_owner();
  if (found == NULL) {
    found = tl_rt_start_process();
    if (found != NULL) tl_rt_publish_owner(found);
  }
  if (found != NULL) return join(found);
  const uint32_t* at_load = &kGateAtLoad;
  __atomic_compare_exchange_n(&tl_impl_gate, &at_load, &kGateWithoutRecorder, false,
                              __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

// Starting at load keeps system calls out of the first event. An event in an even earlier
// constructor starts the module itself.
__attribute__((constructor(101))) static void start_at_load(void) {
  tl_rt_run_once(&start_once, start_module);
}

TlCaller tl_rt_caller(void) {
  TlCaller caller = {NULL, NULL};
  if (__atomic_load_n(&tl_impl_gate, __ATOMIC_ACQUIRE) == &kGateAtLoad &&
      !tl_rt_run_once(&start_once, start_module)) {
    return caller;
  }
  const uint32_t gate =
      __atomic_load_n(__atomic_load_n(&tl_impl_gate, __ATOMIC_ACQUIRE), __ATOMIC_RELAXED);
  if (gate == TL_IMPL_GATE_OFF) return caller;

  caller.owner = __atomic_load_n(&owner, __ATOMIC_RELAXED);
  caller.cursor = tl_impl_load_cursor();
  if (caller.cursor == NULL || (gate & kTlGateUnattached) != 0) {
    caller.cursor = caller.owner->prepare();
    tl_rt_store_cursor(caller.cursor);
  }
  return caller;
}

TlCaller tl_rt_lasting_caller(void) {
  TlCaller caller = tl_rt_caller();
  if (caller.cursor != NULL) return caller;
  caller.owner = __atomic_load_n(&owner, __ATOMIC_ACQUIRE);
  if (caller.owner != NULL && caller.owner->size_bytes > offsetof(TlOwner, prepare_lasting))
    caller.cursor = caller.owner->prepare_lasting();
  return caller;
}
