// Condition variables and semaphores.

#include <errno.h>
#include <semaphore.h>

#include "preload/core/call.h"
#include "preload/threads/hand_offs.h"
#include "preload/threads/holds.h"

typedef struct Sleep {
  Call call;
  Waiter waiter;
  const void* object;
  const pthread_mutex_t* mutex;  // Null for a semaphore.
  bool is_idle;
  int error;
} Sleep;

static void begin_sleep(Sleep* sleep, const void* object, const pthread_mutex_t* mutex,
                        const StackFrame* frame) {
  *sleep = (Sleep){.object = object, .mutex = mutex, .error = ECANCELED};
  begin_call(&sleep->call, 0);
  if (mutex != NULL) note_mutex_released(mutex);
  if (!RECORDS(AutoWaits)) return;
  const ObjectKind kind = {mutex != NULL ? "condition" : "semaphore", true};
  sleep->waiter = add_waiter(object, kind, frame);
  sleep->is_idle = may_hand_off(object) && become_idle() && sleep->waiter.slot != NULL;
  if (sleep->is_idle) add_idle_waiter(sleep->waiter.slot);
  add_step(&sleep->call, "wait", TL_CATEGORY_QUEUE, TL_IMPL_STEP_IS_WAIT);
  if (wait_is_marked()) return;
  sleep->call.awaited = object;
  tl_impl_lock(object, sleep->waiter.name, TL_IMPL_CONDITION_WAIT);
}

static void end_sleep(Sleep* sleep) {
  end_awaited(&sleep->call, sleep->object, sleep->error);
  if (sleep->is_idle) remove_idle_waiter(sleep->waiter.slot, sleep->mutex);
  remove_waiter(&sleep->waiter);
  if (sleep->mutex != NULL) note_mutex_taken(sleep->mutex);
  end_call(&sleep->call);
}

static void before_signal(const void* object) {
  const int waiters = waiters_of(object);
  if (waiters < 0 || !RECORDS(AutoWaits)) return;
  Watched* slot = &watched[slot_of(object)];
  if (waiters > 0) tl_impl_lock(object, LOAD(slot->name), TL_IMPL_CONDITION_NOTIFY);
  if ((uint32_t)waiters > LOAD(slot->idle_waiters)) tl_signal(object);
  if (may_hand_off(object)) offer_context(slot, waiters);
}

#define WAIT_FOR_CONDITION(original_call)           \
  Sleep sleep CLEANUP(end_sleep);                   \
  begin_sleep(&sleep, condition, mutex, OWN_FRAME); \
  return sleep.error = (original_call)

// Before glibc 2.36, dlsym gives the version for the older layout.
#define CONDITION_WRAPPER(name, ...)                    \
  DECLARE_ORIGINAL_OF_VERSION(name, CONDITION_VERSION); \
  EXPORTED int name(__VA_ARGS__)
#ifdef __x86_64__
#define CONDITION_VERSION "GLIBC_2.3.2"
#else
#define CONDITION_VERSION NULL
#endif

CONDITION_WRAPPER(pthread_cond_wait, pthread_cond_t* condition, pthread_mutex_t* mutex) {
  WAIT_FOR_CONDITION(ORIGINAL(pthread_cond_wait)(condition, mutex));
}

CONDITION_WRAPPER(pthread_cond_timedwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
                  const struct timespec* limit) {
  WAIT_FOR_CONDITION(ORIGINAL(pthread_cond_timedwait)(condition, mutex, limit));
}

WRAPPER(int, pthread_cond_clockwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
        clockid_t clock, const struct timespec* limit) {
  WAIT_FOR_CONDITION(ORIGINAL(pthread_cond_clockwait)(condition, mutex, clock, limit));
}

CONDITION_WRAPPER(pthread_cond_signal, pthread_cond_t* condition) {
  before_signal(condition);
  return ORIGINAL(pthread_cond_signal)(condition);
}

CONDITION_WRAPPER(pthread_cond_broadcast, pthread_cond_t* condition) {
  before_signal(condition);
  return ORIGINAL(pthread_cond_broadcast)(condition);
}

// It only looks, because sem_trywait is no cancellation point.
static bool would_block(sem_t* semaphore) {
  int value = 0;
  if (!is_active() || sem_getvalue(semaphore, &value) != 0) return false;
  if (value > 0) note_job_taken(&watched[slot_of(semaphore)]);
  return value <= 0;
}

#define WAIT_FOR_SEMAPHORE(original_call)              \
  if (!would_block(semaphore)) return (original_call); \
  Sleep sleep CLEANUP(end_sleep);                      \
  begin_sleep(&sleep, semaphore, NULL, OWN_FRAME);     \
  const int result = (original_call);                  \
  sleep.error = result == 0 ? 0 : errno;               \
  return result

WRAPPER(int, sem_wait, sem_t* semaphore) {
  WAIT_FOR_SEMAPHORE(ORIGINAL(sem_wait)(semaphore));
}

WRAPPER(int, sem_timedwait, sem_t* semaphore, const struct timespec* limit) {
  WAIT_FOR_SEMAPHORE(ORIGINAL(sem_timedwait)(semaphore, limit));
}

WRAPPER(int, sem_clockwait, sem_t* semaphore, clockid_t clock, const struct timespec* limit) {
  WAIT_FOR_SEMAPHORE(ORIGINAL(sem_clockwait)(semaphore, clock, limit));
}

WRAPPER(int, sem_post, sem_t* semaphore) {
  before_signal(semaphore);
  return ORIGINAL(sem_post)(semaphore);
}
