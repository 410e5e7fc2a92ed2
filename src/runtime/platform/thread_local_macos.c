// dyld frees a thread's variables in the first round of its destructors, and the runtime ends the
// thread's track in the second. So the TlThread has memory of its own, which goes in the last.

#include <limits.h>
#include <pthread.h>

#include "runtime/platform/platform.h"
#include "runtime/platform/thread_local.h"

typedef struct LastingThread {
  TlThread thread;
  int exit_rounds;
} LastingThread;

static __thread tl_impl_cursor* thread_cursor;
static __thread TlTrackedThread tracked_thread;
static __thread char noted_name[kTlMaxNotedNameBytes + 1];
static pthread_key_t key;
static bool has_key;

static void free_in_last_round(void* pointer) {
  LastingThread* lasting = pointer;
  if (++lasting->exit_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
    pthread_setspecific(key, lasting);
  } else {
    tl_rt_unmap(lasting, sizeof *lasting);
  }
}

static void make_key(void) {
  has_key = pthread_key_create(&key, free_in_last_round) == 0;
}

__attribute__((noinline)) tl_impl_cursor* tl_impl_load_cursor(void) {
  return thread_cursor;
}

__attribute__((noinline)) void tl_rt_store_cursor(tl_impl_cursor* cursor) {
  thread_cursor = cursor;
}

__attribute__((noinline)) TlThread* tl_rt_this_thread(void) {
  static TlOnce once;
  static __thread TlThread last_resort;
  if (!tl_rt_run_once(&once, make_key) || !has_key) return &last_resort;
  LastingThread* lasting = pthread_getspecific(key);
  if (lasting == NULL) {
    lasting = tl_rt_map_zeros(sizeof *lasting);
    if (lasting == NULL) return &last_resort;
    pthread_setspecific(key, lasting);
  }
  return &lasting->thread;
}

__attribute__((noinline)) TlTrackedThread* tl_rt_own_tracked_thread(void) {
  return &tracked_thread;
}

__attribute__((noinline)) char* tl_rt_noted_thread_name(void) {
  return noted_name;
}
