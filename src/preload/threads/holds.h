// A hold is recorded only when it ends with somebody waiting.

#pragma once

#include <pthread.h>

#include "preload/threads/watched.h"

void note_watched_lock_taken(const void* lock);
void note_watched_lock_released(const void* lock, bool is_shared);

// Only the outermost hold of a recursive mutex counts.
static inline void note_mutex_taken(const pthread_mutex_t* mutex) {
  if (waiters_of(mutex) >= 0 && mutex->__data.__count <= 1) note_watched_lock_taken(mutex);
}

static inline void note_mutex_released(const pthread_mutex_t* mutex) {
  if (waiters_of(mutex) >= 0 && mutex->__data.__count <= 1)
    note_watched_lock_released(mutex, false);
}
