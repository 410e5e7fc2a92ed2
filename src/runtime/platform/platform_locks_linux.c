#include <pthread.h>
#include <time.h>

#include "runtime/platform/platform.h"

// With glibc, musl and Bionic, zeros are the static initializers.
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(TlMutex), "a mutex fits");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(TlCondition), "a condition fits");

void tl_rt_lock(TlMutex* mutex) {
  pthread_mutex_lock((pthread_mutex_t*)mutex);
}

bool tl_rt_lock_within(TlMutex* mutex, int64_t duration_ns) {
  const int64_t until_ns = tl_rt_unix_ns() + duration_ns;
  const struct timespec until = {until_ns / 1000000000, until_ns % 1000000000};
  return pthread_mutex_timedlock((pthread_mutex_t*)mutex, &until) == 0;
}

void tl_rt_unlock(TlMutex* mutex) {
  pthread_mutex_unlock((pthread_mutex_t*)mutex);
}

void tl_rt_await(TlCondition* condition, TlMutex* mutex) {
  const TlCallerState caller = tl_rt_shield_caller();
  pthread_cond_wait((pthread_cond_t*)condition, (pthread_mutex_t*)mutex);
  tl_rt_restore_caller(caller);
}

void tl_rt_wake_all(TlCondition* condition) {
  pthread_cond_broadcast((pthread_cond_t*)condition);
}
