// The start and the end of threads, joins and sleeps.

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "preload/core/call.h"
#include "preload/core/loan.h"
#include "preload/databases/sqlite.h"
#include "preload/threads/names.h"
#include "preload/threads/watched.h"

// A thread's end is a condition, at the address that its handle is.
static const char kJoinName[] = "join";

typedef struct Start {
  void* (*function)(void*);
  void* argument;
  tl_context hand_off;
} Start;

static void end_thread(const Start* start) {
  (void)start;
  end_open_statements();
  if (RECORDS(AutoWaits)) {
    tl_condition_notify((const void*)pthread_self(), kJoinName);
    tl_signal((const void*)pthread_self());
  }
  end_any_loan();
}

static void* run_thread(void* start_pointer) {
  const Start start CLEANUP(end_thread) = *(Start*)start_pointer;
  free(start_pointer);
  name_new_thread();
  resume_hand_off(&start.hand_off);
  return start.function(start.argument);
}

WRAPPER(int, pthread_create, pthread_t* thread, const pthread_attr_t* attributes,
        void* (*function)(void*), void* argument) {
  const int saved_errno = errno;
  Start* start = is_active() ? malloc(sizeof *start) : NULL;
  errno = saved_errno;
  if (start == NULL) return ORIGINAL(pthread_create)(thread, attributes, function, argument);
  *start = (Start){function, argument, live_context()};
  // A library's own threads, such as the one that looks up a name, are part of its step.
  start->hand_off = is_inside(kInSqlite | kInPostgres | kInCurl | kInPresent)
                        ? (tl_context){0}
                        : tl_hand_off("thread", TL_CATEGORY_QUEUE);
  const int result = ORIGINAL(pthread_create)(thread, attributes, run_thread, start);
  if (result != 0) free(start);
  return result;
}

static void begin_join(Call* call, pthread_t thread) {
  if (!RECORDS(AutoWaits)) return;
  add_step(call, kJoinName, TL_CATEGORY_QUEUE, TL_IMPL_STEP_IS_WAIT);
  if (wait_is_marked()) return;
  call->awaited = (const void*)thread;
  tl_condition_wait(call->awaited, kJoinName);
}

#define JOIN(original_call)                        \
  CALL(call, 0);                                   \
  begin_join(&call, thread);                       \
  const int result = (original_call);              \
  end_awaited(&call, (const void*)thread, result); \
  return result

WRAPPER(int, pthread_join, pthread_t thread, void** value) {
  JOIN(ORIGINAL(pthread_join)(thread, value));
}

WRAPPER(int, pthread_timedjoin_np, pthread_t thread, void** value, const struct timespec* limit) {
  JOIN(ORIGINAL(pthread_timedjoin_np)(thread, value, limit));
}

WRAPPER(int, pthread_clockjoin_np, pthread_t thread, void** value, clockid_t clock,
        const struct timespec* limit) {
  JOIN(ORIGINAL(pthread_clockjoin_np)(thread, value, clock, limit));
}

static void begin_sleep(Call* call) {
  if (!RECORDS(AutoWaits)) return;
  add_step(call, "sleep", TL_CATEGORY_APP, 0);
  BEGIN_ZONE(*call, AutoWaits, TL_TRAIT_IDLE, "(threads)sleep");
}

#define SLEEP(original_call) \
  CALL(call, 0);             \
  begin_sleep(&call);        \
  return (original_call)

WRAPPER(int, nanosleep, const struct timespec* duration, struct timespec* left) {
  SLEEP(ORIGINAL(nanosleep)(duration, left));
}

WRAPPER(int, clock_nanosleep, clockid_t clock, int flags, const struct timespec* time,
        struct timespec* left) {
  SLEEP(ORIGINAL(clock_nanosleep)(clock, flags, time, left));
}

WRAPPER(int, usleep, useconds_t duration_us) {
  SLEEP(ORIGINAL(usleep)(duration_us));
}

WRAPPER(unsigned, sleep, unsigned duration_s) {
  SLEEP(ORIGINAL(sleep)(duration_s));
}
