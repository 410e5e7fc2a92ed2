// Tracy knows a fiber by the address of its name, and is told only which one runs next.

#ifndef TICKLINE_COMPAT_TRACY_FIBERS_H
#define TICKLINE_COMPAT_TRACY_FIBERS_H

#include "registry.h"

#if !defined(TRACY_FIBERS)

#define TL_IMPL_TRACY_FIBER(name) ((void)0)

#elif !TL_IMPL_TRACY_RECORDS

#define TL_IMPL_TRACY_FIBER(name) TL_IMPL_TRACY_DO((void)(name))

#else

#include "../../../transactions.h"

#ifdef TL_IMPL_GNU
#define TL_IMPL_TRACY_THREAD_LOCAL __thread
#define TL_IMPL_TRACY_NEVER_INLINE __attribute__((noinline, unused))
#else
#define TL_IMPL_TRACY_THREAD_LOCAL __declspec(thread)
#define TL_IMPL_TRACY_NEVER_INLINE __declspec(noinline)
#endif

#ifdef __cplusplus
#define TL_IMPL_TRACY_ADDRESS(pointer) reinterpret_cast<uintptr_t>(pointer)
#else
#define TL_IMPL_TRACY_ADDRESS(pointer) ((uintptr_t)(pointer))
#endif

typedef struct tl_impl_tracy_fiber {
  tl_impl_tracy_entry entry;
  tl_fiber tracked;
  int has_run;
} tl_impl_tracy_fiber;

TL_IMPL_TRACY_SHARED(tl_impl_tracy_table tl_impl_tracy_fibers = {{TL_IMPL_NULL}})
TL_IMPL_TRACY_SHARED(TL_IMPL_TRACY_THREAD_LOCAL tl_fiber* tl_impl_tracy_running = TL_IMPL_NULL)

// Null is the thread's own stack. Inlined, it could keep the address of another thread's variable.
TL_IMPL_TRACY_NEVER_INLINE static void tl_impl_tracy_switch(const char* name) {
  tl_fiber* next = TL_IMPL_NULL;
  if (name != TL_IMPL_NULL) {
    tl_impl_tracy_fiber* const fiber =
        TL_IMPL_CAST(tl_impl_tracy_fiber*,
                     tl_impl_tracy_find_or_add(&tl_impl_tracy_fibers, TL_IMPL_TRACY_ADDRESS(name),
                                               sizeof *fiber));
    if (fiber != TL_IMPL_NULL) {
      next = &fiber->tracked;
      if (!fiber->has_run) tl_fiber_init(next, name);
      fiber->has_run = 1;
    }
  }
  tl_fiber_switch(tl_impl_tracy_running, next);
  tl_impl_tracy_running = next;
}

#define TL_IMPL_TRACY_FIBER(name) tl_impl_tracy_switch(name)

#endif

#endif
