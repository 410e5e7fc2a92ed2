// A lock for a few instructions of the wrappers' own. Taking it can fail, so that neither a signal
// handler nor a forked child waits for a holder that will never run again.

#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

typedef struct ShortLock {
  uint32_t is_held;
} ShortLock;

static inline bool take_short_lock(ShortLock* lock) {
  enum { kSpins = 100, kNaps = 2000 };
  static const struct timespec kNap = {0, 50000};
  for (int attempt = 0; attempt < kSpins + kNaps; ++attempt) {
    if (__atomic_exchange_n(&lock->is_held, 1, __ATOMIC_ACQUIRE) == 0) return true;
    if (attempt < kSpins) continue;
    const int saved_errno = errno;
    syscall(SYS_nanosleep, &kNap, NULL);
    errno = saved_errno;
  }
  return false;
}

static inline void release_short_lock(ShortLock* lock) {
  __atomic_store_n(&lock->is_held, 0, __ATOMIC_RELEASE);
}
