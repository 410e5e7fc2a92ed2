// Here a static initializer is zeros after a signature, so the first use writes that.

#include <pthread.h>

#include "runtime/platform/platform.h"

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(TlMutex), "a mutex fits");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(TlCondition), "a condition fits");

enum { kPollNs = 1000000 };

static void* with_signature(uint64_t* object, long signature) {
  uint64_t unused = 0;
  if (__atomic_load_n(object, __ATOMIC_ACQUIRE) == 0) {
    __atomic_compare_exchange_n(object, &unused, (uint64_t)signature, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
  }
  return object;
}

static pthread_mutex_t* mutex_of(TlMutex* mutex) {
  const pthread_mutex_t initial = PTHREAD_MUTEX_INITIALIZER;
  return with_signature(mutex->system_form, initial.__sig);
}

static pthread_cond_t* condition_of(TlCondition* condition) {
  const pthread_cond_t initial = PTHREAD_COND_INITIALIZER;
  return with_signature(condition->system_form, initial.__sig);
}

void tl_rt_lock(TlMutex* mutex) {
  pthread_mutex_lock(mutex_of(mutex));
}

// There is no pthread_mutex_timedlock.
bool tl_rt_lock_within(TlMutex* mutex, int64_t duration_ns) {
  const int64_t until_ns = tl_rt_system_ns() + duration_ns;
  while (pthread_mutex_trylock(mutex_of(mutex)) != 0) {
    if (tl_rt_system_ns() >= until_ns) return false;
    tl_rt_sleep(kPollNs);
  }
  return true;
}

void tl_rt_unlock(TlMutex* mutex) {
  pthread_mutex_unlock(mutex_of(mutex));
}

void tl_rt_await(TlCondition* condition, TlMutex* mutex) {
  const TlCallerState caller = tl_rt_shield_caller();
  pthread_cond_wait(condition_of(condition), mutex_of(mutex));
  tl_rt_restore_caller(caller);
}

void tl_rt_wake_all(TlCondition* condition) {
  pthread_cond_broadcast(condition_of(condition));
}
