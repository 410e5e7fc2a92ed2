#include <errno.h>
#include <pthread.h>
#include <signal.h>

#include "runtime/platform/platform.h"

// The kernel puts more than this between a handler's stack and that of the interrupted code.
enum { kLeastSignalFrameBytes = 768 };

static pthread_key_t thread_exit_key;

bool tl_rt_start_thread(void* (*function)(void*), const char* name, size_t stack_bytes) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // Thread-local storage comes out of the stack, and a program may have much of it.
  if (stack_bytes != 0) pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread;
  const bool has_started = pthread_create(&thread, &attributes, function, NULL) == 0 ||
                           pthread_create(&thread, NULL, function, NULL) == 0;
  if (has_started) {
#ifdef __APPLE__
    (void)name;  // There a thread can only name itself.
#else
    pthread_setname_np(thread, name);
#endif
    pthread_detach(thread);
  }
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return has_started;
}

bool tl_rt_watch_thread_exits(void (*function)(void* value)) {
  return pthread_key_create(&thread_exit_key, function) == 0;
}

void tl_rt_ignore_thread_exits(void) {
  pthread_key_delete(thread_exit_key);
}

void tl_rt_watch_this_thread(void* value) {
  pthread_setspecific(thread_exit_key, value);
}

void tl_rt_at_fork(void (*before)(void), void (*after_in_child)(void)) {
  pthread_atfork(before, NULL, after_in_child);
}

void tl_rt_around_fork(void (*before)(void), void (*after)(void)) {
  pthread_atfork(before, after, after);
}

// Android cancels no threads.
TlCallerState tl_rt_shield_caller(void) {
  TlCallerState caller = {.error = errno};
#ifndef __ANDROID__
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &caller.system_form);
#endif
  return caller;
}

void tl_rt_restore_caller(TlCallerState caller) {
#ifndef __ANDROID__
  pthread_setcancelstate(caller.system_form, NULL);
#endif
  errno = caller.error;
}

bool tl_rt_interrupts(uintptr_t now, uintptr_t then) {
  if (now + kLeastSignalFrameBytes < then) return true;
  // Addresses on an alternate signal stack say nothing about those on the thread's own.
  stack_t alternate;
  if (sigaltstack(NULL, &alternate) != 0 || (alternate.ss_flags & SS_ONSTACK) == 0) return false;
  return then - (uintptr_t)alternate.ss_sp >= alternate.ss_size;
}

bool tl_rt_run_once(TlOnce* once, void (*function)(void)) {
  const uint64_t done = UINT64_MAX;
  if (__atomic_load_n(&once->state, __ATOMIC_ACQUIRE) == done) return true;

  const int saved_errno = errno;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const uint64_t self = (uintptr_t)pthread_self();
  uint64_t runner = 0;
  if (__atomic_compare_exchange_n(&once->state, &runner, self, false, __ATOMIC_ACQUIRE,
                                  __ATOMIC_ACQUIRE)) {
    function();
    __atomic_store_n(&once->state, done, __ATOMIC_RELEASE);
  } else if (runner != self) {
    while (__atomic_load_n(&once->state, __ATOMIC_ACQUIRE) != done) tl_rt_sleep(50000);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  errno = saved_errno;
  return runner != self;
}
