// A lock that can be renamed, behind Tracy's wrappers in C++ and its lock contexts in C.

#ifndef TICKLINE_COMPAT_TRACY_LOCKS_H
#define TICKLINE_COMPAT_TRACY_LOCKS_H

#include "registry.h"

// Its address stands for its lock's.
typedef struct tl_impl_tracy_lock {
  const char* literal;
  // Two, so that a thread which defines the literal late cannot undo another's renaming.
  uint32_t literal_id;
  uint32_t custom_id;
} tl_impl_tracy_lock;

#if TL_IMPL_TRACY_RECORDS

TL_IMPL_INLINE int tl_impl_tracy_watches_locks(void) {
  return TL_IMPL_READ_GATE() != TL_IMPL_GATE_OFF;
}

TL_IMPL_INLINE void tl_impl_tracy_lock_step(tl_impl_tracy_lock* lock, tl_impl_lock_step step) {
  if (lock == TL_IMPL_NULL || !tl_impl_tracy_watches_locks()) return;
  uint32_t id = TL_IMPL_TRACY_LOAD(uint32_t, &lock->custom_id);
  if (id == 0) id = TL_IMPL_TRACY_LOAD(uint32_t, &lock->literal_id);
  if (id == 0) {
    id = tl_impl_define_lock(tl_impl_name_of(lock->literal), 0);
    TL_IMPL_TRACY_STORE(&lock->literal_id, id);
  }
  tl_impl_lock(lock, id, step);
}

TL_IMPL_INLINE void tl_impl_tracy_rename(tl_impl_tracy_lock* lock, const char* text, size_t bytes) {
  const tl_impl_name name = {text, bytes};
  if (lock != TL_IMPL_NULL) TL_IMPL_TRACY_STORE(&lock->custom_id, tl_impl_define_lock(name, 0));
}

#else

TL_IMPL_INLINE int tl_impl_tracy_watches_locks(void) {
  return 0;
}

TL_IMPL_INLINE void tl_impl_tracy_lock_step(tl_impl_tracy_lock* lock, tl_impl_lock_step step) {
  (void)lock, (void)step;
}

TL_IMPL_INLINE void tl_impl_tracy_rename(tl_impl_tracy_lock* lock, const char* text, size_t bytes) {
  (void)lock, (void)text, (void)bytes;
}

#endif

// A context of the C API is a handle, which a program may copy. Null: out of memory.
TL_IMPL_INLINE tl_impl_tracy_lock* tl_impl_tracy_new_lock(const char* literal) {
  tl_impl_tracy_lock* const lock = TL_IMPL_CAST(tl_impl_tracy_lock*, calloc(1, sizeof *lock));
  if (lock != TL_IMPL_NULL) lock->literal = literal;
  return lock;
}

TL_IMPL_INLINE void tl_impl_tracy_delete_lock(tl_impl_tracy_lock* lock) {
  tl_impl_tracy_lock_step(lock, TL_IMPL_LOCK_DESTROYED);
  free(lock);
}

#endif
