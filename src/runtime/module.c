#include "runtime/module.h"

#include "runtime/platform.h"
#include "runtime/process.h"
#include "runtime/thread_local.h"

static const uint32_t kGateAtLoad = TL_IMPL_GATE_ON | kTlGateUnattached;
static const uint32_t kGateWithoutRecorder = TL_IMPL_GATE_OFF;

const uint32_t* tl_impl_gate = &kGateAtLoad;

static const TlOwner* owner;
static TlOnce start_once;

static void start_module(void) {
  const TlOwner* found = tl_rt_find_owner();
  if (found == NULL) {
    found = tl_rt_start_process();
    if (found != NULL) tl_rt_publish_owner(found);
  }
  owner = found;
  __atomic_store_n(&tl_impl_gate, found != NULL ? found->gate : &kGateWithoutRecorder,
                   __ATOMIC_RELEASE);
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
  const uint32_t gate = TL_IMPL_READ_GATE();
  if (gate == TL_IMPL_GATE_OFF) return caller;

  caller.owner = owner;
  caller.cursor = tl_impl_load_cursor();
  if (caller.cursor == NULL || (gate & kTlGateUnattached) != 0) {
    caller.cursor = owner->prepare();
    tl_rt_store_cursor(caller.cursor);
  }
  return caller;
}
