// The entry points of transactions.h for fibers.

#include "runtime/api/api.h"
#include "runtime/tracking/steps.h"

void tl_impl_fiber_init(tl_fiber* fiber, tl_impl_name name) {
  *fiber = (tl_fiber){.stack = {.fiber = tl_rt_new_step_id(), .name = tl_rt_step_name(name)}};
}

void tl_fiber_init(tl_fiber* fiber, const char* name) {
  tl_impl_fiber_init(fiber, tl_impl_name_of(name));
}

void tl_fiber_switch(tl_fiber* from, const tl_fiber* to) {
  if (from == to) return;
  TlTrackedThread* thread = tl_rt_tracked_thread();
  *(from != NULL ? &from->context : &thread->own_context) = thread->context;
  thread->context = to != NULL ? to->context : thread->own_context;

  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) {
    // Its zones of an earlier recording may have ended unseen.
    if (from != NULL) from->stack.depth = from->stack.told_depth = 0;
    return;
  }
  // The owner keeps the thread's own stack, and takes any stack without a fiber for it.
  tl_impl_stack own = {0};
  caller.owner->switch_stack(caller.cursor, from != NULL ? &from->stack : &own,
                             to != NULL ? &to->stack : &own);
}

void tl_fiber_destroy(tl_fiber* fiber) {
  const tl_impl_stack stack = fiber->stack;
  *fiber = (tl_fiber){.stack = {0}};
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL || stack.fiber == 0 || stack.run == 0) return;
  const TlFiberRecord record = {stack.fiber, stack.name, stack.run + 1, 0, 0};
  caller.owner->record_always(caller.cursor, kTlRecordFiberEnd, &record, sizeof record / 8);
}
