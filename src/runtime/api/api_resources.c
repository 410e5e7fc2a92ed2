// The entry points of resources.h.

#include "runtime/api/api.h"
#include "runtime/late/lasting.h"

uint32_t tl_impl_define_lock(tl_impl_name name, int is_condition) {
  const TlCaller caller = tl_rt_lasting_caller();
  return caller.cursor != NULL ? tl_rt_define_name(caller, kTlDefineLock, name, is_condition != 0)
                               : 0;
}

static uint32_t define_for_event(const char* name, int is_condition) {
  if (TL_IMPL_READ_GATE() == TL_IMPL_GATE_OFF) return 0;
  return tl_impl_define_lock(tl_impl_name_of(name), is_condition);
}

void tl_impl_lock(const void* lock, uint32_t id, tl_impl_lock_step step) {
  const TlCaller caller = tl_rt_enter_api();
  const bool only_ends = step >= TL_IMPL_CONDITION_WOKEN;
  if (caller.cursor == NULL || (id == 0 && !only_ends)) return;
  const TlLockRecord record = {id, (uint32_t)step, (uintptr_t)lock};
  const bool waits = step == TL_IMPL_LOCK_WAIT || step == TL_IMPL_LOCK_WAIT_SHARED ||
                     step == TL_IMPL_CONDITION_WAIT;
  if (waits) {
    caller.cursor->state |= TL_IMPL_THREAD_WAITS;
  } else if (step < TL_IMPL_LOCK_RELEASED && step != TL_IMPL_CONDITION_NOTIFY) {
    caller.cursor->state &= ~TL_IMPL_THREAD_WAITS;
  }
  // Taking a lock may end a wait, so a pause leaves out only what begins one.
  const bool begins = waits || step == TL_IMPL_CONDITION_NOTIFY;
  (begins ? caller.owner->record : caller.owner->record_always)(caller.cursor, kTlRecordLock,
                                                                &record, sizeof record / 8);
}

void tl_lock_wait(const void* lock, const char* name) {
  tl_impl_lock(lock, define_for_event(name, 0), TL_IMPL_LOCK_WAIT);
}

void tl_lock_acquired(const void* lock, const char* name) {
  tl_impl_lock(lock, define_for_event(name, 0), TL_IMPL_LOCK_ACQUIRED);
}

void tl_lock_wait_shared(const void* lock, const char* name) {
  tl_impl_lock(lock, define_for_event(name, 0), TL_IMPL_LOCK_WAIT_SHARED);
}

void tl_lock_acquired_shared(const void* lock, const char* name) {
  tl_impl_lock(lock, define_for_event(name, 0), TL_IMPL_LOCK_ACQUIRED_SHARED);
}

void tl_lock_failed(const void* lock) {
  tl_impl_lock(lock, 0, TL_IMPL_LOCK_FAILED);
}

void tl_lock_timed_out(const void* lock) {
  tl_impl_lock(lock, 0, TL_IMPL_LOCK_TIMED_OUT);
}

void tl_lock_released(const void* lock) {
  tl_impl_lock(lock, 0, TL_IMPL_LOCK_RELEASED);
}

void tl_lock_destroyed(const void* lock) {
  tl_impl_lock(lock, 0, TL_IMPL_LOCK_DESTROYED);
}

void tl_condition_wait(const void* condition, const char* name) {
  tl_impl_lock(condition, define_for_event(name, 1), TL_IMPL_CONDITION_WAIT);
}

void tl_condition_notify(const void* condition, const char* name) {
  tl_impl_lock(condition, define_for_event(name, 1), TL_IMPL_CONDITION_NOTIFY);
}

void tl_condition_woken(const void* condition) {
  tl_impl_lock(condition, 0, TL_IMPL_CONDITION_WOKEN);
}

void tl_lock_min_duration(const char* name, int64_t min_ns) {
  tl_rt_set_lasting(kTlSetLockFilter, tl_impl_name_of(name), min_ns);
}

// A pause leaves these in, or the pool's usage would be wrong ever after.
void tl_impl_alloc(tl_impl_site* site, uint32_t naming, tl_impl_name description, tl_impl_name pool,
                   const void* address, size_t bytes) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL || address == NULL) return;
  const TlMemoryRecord record = {tl_rt_define_name(caller, kTlDefinePool, pool, 0),
                                 tl_rt_define_site(caller, site, naming, description),
                                 (uintptr_t)address, bytes};
  caller.owner->record_always(caller.cursor, kTlRecordMemory, &record, sizeof record / 8);
}

void tl_impl_free(tl_impl_name pool, const void* address) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL || address == NULL) return;
  const TlMemoryRecord record = {.pool = tl_rt_define_name(caller, kTlDefinePool, pool, 0),
                                 .address = (uintptr_t)address};
  caller.owner->record_always(caller.cursor, kTlRecordMemory, &record, sizeof record / 8);
}

void tl_alloc(const char* pool, const void* address, size_t bytes, const char* description) {
  tl_impl_alloc(NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(description),
                tl_impl_name_of(pool), address, bytes);
}

void tl_free(const char* pool, const void* address) {
  TL_FREE(pool, address);
}

void tl_gpu_calibrate(const char* queue, uint64_t ticks, int64_t time_ns, double ns_per_tick) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  const TlCalibrationRecord record = {
      tl_rt_define_name(caller, kTlDefineQueue, tl_impl_name_of(queue), 0), 0, ticks, time_ns,
      ns_per_tick};
  caller.owner->record_always(caller.cursor, kTlRecordCalibration, &record, sizeof record / 8);
}

void tl_impl_gpu_zone(tl_impl_site* site, uint32_t naming, tl_impl_name name, tl_impl_name queue,
                      uint64_t start_ticks, uint64_t end_ticks) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  const TlGpuZoneRecord record = {tl_rt_define_name(caller, kTlDefineQueue, queue, 0),
                                  tl_rt_define_site(caller, site, naming, name), start_ticks,
                                  end_ticks};
  caller.owner->record(caller.cursor, kTlRecordGpuZone, &record, sizeof record / 8);
}

void tl_gpu_zone(const char* queue, const char* name, uint64_t start_ticks, uint64_t end_ticks) {
  tl_impl_gpu_zone(NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name), tl_impl_name_of(queue),
                   start_ticks, end_ticks);
}
