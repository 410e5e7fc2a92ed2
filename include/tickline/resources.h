// Locks, memory and GPU queues. Include <tickline/tickline.h>.

#ifndef TICKLINE_RESOURCES_H
#define TICKLINE_RESOURCES_H

#include <stddef.h>
#include <stdint.h>

#include "detail/compiler.h"

// For a lock of your own; in C++ tickline::Mutex makes these calls. The address tells locks apart,
// and those of one name are reported together.
//
//   if (!try_lock(&m)) { tl_lock_wait(&m, "assets"); lock(&m); }
//   tl_lock_acquired(&m, "assets");
//   ...
//   tl_lock_released(&m);  // Before the unlock, on the thread that holds it.
//   unlock(&m);
TL_IMPL_API void tl_lock_wait(const void* lock, const char* name);
TL_IMPL_API void tl_lock_acquired(const void* lock, const char* name);
TL_IMPL_API void tl_lock_wait_shared(const void* lock, const char* name);
TL_IMPL_API void tl_lock_acquired_shared(const void* lock, const char* name);
// These two end a wait, for a lock or a condition, that did not succeed.
TL_IMPL_API void tl_lock_failed(const void* lock);
TL_IMPL_API void tl_lock_timed_out(const void* lock);
TL_IMPL_API void tl_lock_released(const void* lock);
// Ends any hold that this thread still has.
TL_IMPL_API void tl_lock_destroyed(const void* lock);
// Leaves out the shorter waits and holds of the locks with this name.
TL_IMPL_API void tl_lock_min_duration(const char* name, int64_t min_ns);

// For whatever one thread waits on and another signals: a condition, a semaphore, a future.
TL_IMPL_API void tl_condition_wait(const void* condition, const char* name);
TL_IMPL_API void tl_condition_woken(const void* condition);
TL_IMPL_API void tl_condition_notify(const void* condition, const char* name);

// Just after an allocation, and just before its free, which any thread may do. A null address is
// ignored. TL_ALLOC describes it by the enclosing function.
#define TL_ALLOC(pool, address, bytes) TL_IMPL_ALLOC(pool, address, bytes)
#define TL_ALLOC_AS(pool, address, bytes, description) \
  TL_IMPL_ALLOC_AS(pool, address, bytes, description)
#define TL_FREE(pool, address) TL_IMPL_FREE(pool, address)
TL_IMPL_API void tl_alloc(const char* pool, const void* address, size_t bytes,
                          const char* description);
TL_IMPL_API void tl_free(const char* pool, const void* address);

// The queue's clock read `ticks` when tl_now_ns() read `time_ns`. Call it before the queue's first
// zone, and then about once a second, because clocks drift.
TL_IMPL_API void tl_gpu_calibrate(const char* queue, uint64_t ticks, int64_t time_ns,
                                  double ns_per_tick);
// Work that the device timed. Zones nest by their times, and may be reported in any order.
#define TL_GPU_ZONE(queue, name, start_ticks, end_ticks) \
  TL_IMPL_GPU_ZONE(queue, name, start_ticks, end_ticks)
TL_IMPL_API void tl_gpu_zone(const char* queue, const char* name, uint64_t start_ticks,
                             uint64_t end_ticks);

// What happens to a lock. They go on the wire as they are.
typedef enum tl_impl_lock_step {
  TL_IMPL_LOCK_WAIT = 0,
  TL_IMPL_LOCK_ACQUIRED = 1,
  TL_IMPL_LOCK_WAIT_SHARED = 2,
  TL_IMPL_LOCK_ACQUIRED_SHARED = 3,
  TL_IMPL_CONDITION_WAIT = 4,
  TL_IMPL_CONDITION_NOTIFY = 5,
  // These have no name.
  TL_IMPL_CONDITION_WOKEN = 6,
  TL_IMPL_LOCK_FAILED = 7,
  TL_IMPL_LOCK_TIMED_OUT = 8,
  TL_IMPL_LOCK_RELEASED = 9,
  TL_IMPL_LOCK_DESTROYED = 10
} tl_impl_lock_step;

#endif
