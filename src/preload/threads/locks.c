// Mutexes and read-write locks.

#include <errno.h>

#include "preload/core/call.h"
#include "preload/threads/hand_offs.h"
#include "preload/threads/holds.h"

DECLARE_ORIGINAL(pthread_mutex_trylock);
DECLARE_ORIGINAL(pthread_rwlock_trywrlock);
DECLARE_ORIGINAL(pthread_rwlock_tryrdlock);

// Readers share a slot, so each keeps its own latest.
static __thread const void* shared_lock;
static __thread uint64_t shared_ticks;

void note_watched_lock_taken(const void* lock) {
  STORE(watched[slot_of(lock)].taken_ticks, tl_now_ticks());
}

void note_watched_lock_released(const void* lock, bool is_shared) {
  Watched* slot = &watched[slot_of(lock)];
  const uint64_t taken_ticks =
      is_shared ? (shared_lock == lock ? shared_ticks : 0) : LOAD(slot->taken_ticks);
  if (!is_shared) STORE(slot->taken_ticks, 0);
  if (waiters_of(lock) <= 0 || !RECORDS(AutoWaits)) return;
  tl_impl_lock_was_held(lock, LOAD(slot->name),
                        taken_ticks != 0 ? taken_ticks : LOAD(slot->contended_ticks), is_shared);
}

typedef struct LockWait {
  Call call;
  Waiter waiter;
} LockWait;

__attribute__((noinline)) static void begin_wait(LockWait* wait, const void* lock, const char* noun,
                                                 tl_impl_lock_step step, const StackFrame* frame) {
  begin_call(&wait->call, 0);
  wait->waiter.slot = NULL;
  if (!RECORDS(AutoWaits) || wait_is_marked()) return;
  wait->waiter = add_waiter(lock, (ObjectKind){noun, false}, frame);
  wait->call.awaited = lock;
  add_step(&wait->call, "lock", TL_CATEGORY_QUEUE, 0);
  tl_impl_lock(lock, wait->waiter.name, step);
}

__attribute__((noinline)) static int end_wait(LockWait* wait, int result) {
  end_awaited(&wait->call, wait->call.awaited, result == EOWNERDEAD ? 0 : result);
  remove_waiter(&wait->waiter);
  end_call(&wait->call);
  return result;
}

enum { kNotTried = -1 };

// Trying a robust mutex, or one with a priority protocol, has effects that locking it has not.
static int try_mutex(pthread_mutex_t* mutex) {
  enum { kRobustOrPrioritised = 16 | 32 | 64 };
  if (!options.is_on) return kNotTried;
  if ((LOAD(mutex->__data.__kind) & kRobustOrPrioritised) == 0)
    return ORIGINAL(pthread_mutex_trylock)(mutex);
  return LOAD(mutex->__data.__owner) != 0 ? EBUSY : kNotTried;
}

static int after_mutex(const pthread_mutex_t* mutex, int result) {
  if (result == 0 || result == EOWNERDEAD) note_mutex_taken(mutex);
  return result;
}

static int after_writing(const pthread_rwlock_t* lock, int result) {
  if (result == 0 && waiters_of(lock) >= 0) note_watched_lock_taken(lock);
  return result;
}

static int after_reading(const pthread_rwlock_t* lock, int result) {
  if (result == 0 && waiters_of(lock) >= 0) {
    shared_lock = lock;
    shared_ticks = tl_now_ticks();
  }
  return result;
}

// After any failure but EBUSY the original decides, so that the result is its own.
#define TAKE(lock, attempt, original_call, noun, step, after) \
  const int tried = attempt;                                  \
  if (tried == 0) return after(lock, 0);                      \
  if (tried != EBUSY) return after(lock, original_call);      \
  LockWait wait;                                              \
  begin_wait(&wait, lock, noun, step, OWN_FRAME);             \
  return after(lock, end_wait(&wait, original_call))

#define TAKE_MUTEX(original_call) \
  TAKE(mutex, try_mutex(mutex), original_call, "mutex", TL_IMPL_LOCK_WAIT, after_mutex)
#define TAKE_FOR_WRITING(is_valid, original_call)                                              \
  TAKE(lock, (is_valid) ? ORIGINAL(pthread_rwlock_trywrlock)(lock) : kNotTried, original_call, \
       "read-write lock", TL_IMPL_LOCK_WAIT, after_writing)
#define TAKE_FOR_READING(is_valid, original_call)                                              \
  TAKE(lock, (is_valid) ? ORIGINAL(pthread_rwlock_tryrdlock)(lock) : kNotTried, original_call, \
       "read-write lock", TL_IMPL_LOCK_WAIT_SHARED, after_reading)

// The originals refuse these even if the lock is free.
static bool is_valid_limit(clockid_t clock, const struct timespec* limit) {
  return (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) && limit->tv_nsec >= 0 &&
         limit->tv_nsec < 1000000000;
}

WRAPPER(int, pthread_mutex_lock, pthread_mutex_t* mutex) {
  TAKE_MUTEX(ORIGINAL(pthread_mutex_lock)(mutex));
}

WRAPPER(int, pthread_mutex_timedlock, pthread_mutex_t* mutex, const struct timespec* limit) {
  TAKE_MUTEX(ORIGINAL(pthread_mutex_timedlock)(mutex, limit));
}

WRAPPER(int, pthread_mutex_clocklock, pthread_mutex_t* mutex, clockid_t clock,
        const struct timespec* limit) {
  if (!is_valid_limit(clock, limit)) return ORIGINAL(pthread_mutex_clocklock)(mutex, clock, limit);
  TAKE_MUTEX(ORIGINAL(pthread_mutex_clocklock)(mutex, clock, limit));
}

EXPORTED int pthread_mutex_trylock(pthread_mutex_t* mutex) {
  return after_mutex(mutex, ORIGINAL(pthread_mutex_trylock)(mutex));
}

WRAPPER(int, pthread_mutex_unlock, pthread_mutex_t* mutex) {
  note_mutex_released(mutex);
  if (__builtin_expect(mutex == job_queue_mutex, 0)) note_job_queue_visited();
  return ORIGINAL(pthread_mutex_unlock)(mutex);
}

WRAPPER(int, pthread_rwlock_wrlock, pthread_rwlock_t* lock) {
  TAKE_FOR_WRITING(true, ORIGINAL(pthread_rwlock_wrlock)(lock));
}

WRAPPER(int, pthread_rwlock_timedwrlock, pthread_rwlock_t* lock, const struct timespec* limit) {
  TAKE_FOR_WRITING(is_valid_limit(CLOCK_REALTIME, limit),
                   ORIGINAL(pthread_rwlock_timedwrlock)(lock, limit));
}

WRAPPER(int, pthread_rwlock_clockwrlock, pthread_rwlock_t* lock, clockid_t clock,
        const struct timespec* limit) {
  TAKE_FOR_WRITING(is_valid_limit(clock, limit),
                   ORIGINAL(pthread_rwlock_clockwrlock)(lock, clock, limit));
}

WRAPPER(int, pthread_rwlock_rdlock, pthread_rwlock_t* lock) {
  TAKE_FOR_READING(true, ORIGINAL(pthread_rwlock_rdlock)(lock));
}

WRAPPER(int, pthread_rwlock_timedrdlock, pthread_rwlock_t* lock, const struct timespec* limit) {
  TAKE_FOR_READING(is_valid_limit(CLOCK_REALTIME, limit),
                   ORIGINAL(pthread_rwlock_timedrdlock)(lock, limit));
}

WRAPPER(int, pthread_rwlock_clockrdlock, pthread_rwlock_t* lock, clockid_t clock,
        const struct timespec* limit) {
  TAKE_FOR_READING(is_valid_limit(clock, limit),
                   ORIGINAL(pthread_rwlock_clockrdlock)(lock, clock, limit));
}

EXPORTED int pthread_rwlock_trywrlock(pthread_rwlock_t* lock) {
  return after_writing(lock, ORIGINAL(pthread_rwlock_trywrlock)(lock));
}

EXPORTED int pthread_rwlock_tryrdlock(pthread_rwlock_t* lock) {
  return after_reading(lock, ORIGINAL(pthread_rwlock_tryrdlock)(lock));
}

WRAPPER(int, pthread_rwlock_unlock, pthread_rwlock_t* lock) {
  if (waiters_of(lock) >= 0) note_watched_lock_released(lock, LOAD(lock->__data.__cur_writer) == 0);
  return ORIGINAL(pthread_rwlock_unlock)(lock);
}
