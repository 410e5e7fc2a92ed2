// For the preloaded library. It is built with -finstrument-functions.

#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdio.h>

static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;
static jmp_buf landing;

static void* contend(void* unused) {
  pthread_setname_np(pthread_self(), "contender");
  pthread_mutex_lock(&ledger);
  pthread_mutex_unlock(&ledger);
  return unused;
}

// glibc's lock is 2 once a thread has found it taken.
__attribute__((no_instrument_function)) static void await_waiter(void) {
  while (__atomic_load_n(&ledger.__data.__lock, __ATOMIC_ACQUIRE) != 2) sched_yield();
}

static void jump(void) {
  longjmp(landing, 1);
}

static void descend(void) {
  jump();
}

static void after_jump(void) {
  puts("landed");
}

int main(void) {
  pthread_mutex_lock(&ledger);
  pthread_t thread;
  pthread_create(&thread, NULL, contend, NULL);
  await_waiter();
  pthread_mutex_unlock(&ledger);
  pthread_join(thread, NULL);
  if (setjmp(landing) == 0) descend();
  after_jump();
  return 0;
}
