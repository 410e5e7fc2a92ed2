#include "preload/core/call.h"

#include <errno.h>

#include "preload/core/loan.h"

// No call of a library keeps its stack this far from a jump out of it.
enum { kMaxJumpBytes = 8 << 20 };

static __thread Call* innermost;
static __thread uint32_t libraries_entered;

void begin_call(Call* call, uint32_t library) {
  *call = (Call){.outer = innermost, .outer_libraries = libraries_entered};
  innermost = call;
  libraries_entered |= library;
}

static void leave(Call* call) {
  if (call->awaited != NULL) tl_lock_failed(call->awaited);
  if (call->step.id != 0) tl_step_end(&call->step);
  // Fibers may end calls in any order. Then the chain is given up, lest it lead to a dead frame.
  const bool is_in_order = innermost == call;
  innermost = is_in_order ? call->outer : NULL;
  libraries_entered = is_in_order ? call->outer_libraries : 0;
}

void end_call(Call* call) {
  tl_impl_end(&call->level);
  leave(call);
}

bool is_inside(uint32_t libraries) {
  return (libraries_entered & libraries) != 0;
}

void add_step(Call* call, const char* name, tl_category category, uint32_t step_options) {
  if (call->outer_libraries != 0) return;
  const tl_context context = live_context();
  if (is_transaction(&context)) call->step = tl_impl_open_step(name, category, step_options);
}

void end_awaited(Call* call, const void* object, int error) {
  if (call->awaited != NULL) {
    tl_impl_lock(object, 0,
                 error == 0           ? TL_IMPL_CONDITION_WOKEN
                 : error == ETIMEDOUT ? TL_IMPL_LOCK_TIMED_OUT
                                      : TL_IMPL_LOCK_FAILED);
    call->awaited = NULL;
  }
  if (call->step.id == 0) return;
  if (error == ETIMEDOUT) {
    tl_wait_timed_out(&call->step);
  } else {
    tl_wait_end(&call->step, object);
  }
}

void abandon_calls_below(uintptr_t stack_pointer) {
  const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  while (innermost != NULL && (uintptr_t)innermost < stack_pointer &&
         stack_pointer - (uintptr_t)innermost < kMaxJumpBytes &&
         // A handler on an alternate stack is not below the call that it interrupted.
         ((uintptr_t)innermost > here || here > stack_pointer)) {
    if (innermost->level != 0) tl_unwind_zones(innermost->level - 1);
    leave(innermost);
  }
}
