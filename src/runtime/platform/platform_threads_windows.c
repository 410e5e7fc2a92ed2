#include <errno.h>

#include "runtime/platform/platform.h"
#include "runtime/platform/platform_windows.h"

_Static_assert(sizeof(SRWLOCK) <= sizeof(TlMutex), "a mutex fits");
_Static_assert(sizeof(CONDITION_VARIABLE) <= sizeof(TlCondition), "a condition fits");

enum {
  kNsPerMs = 1000000,
  // Less than the CONTEXT that lies between an exception's handler and the code that faulted.
  kLeastExceptionFrameBytes = 700,
};

typedef struct Start {
  void* (*function)(void*);
  wchar_t* name;
} Start;

uint64_t tl_rt_thread_id(void) {
  return GetCurrentThreadId();
}

static DWORD WINAPI run_thread(void* start_pointer) {
  typedef HRESULT(WINAPI * Describe)(HANDLE thread, const wchar_t* name);
  const Start start = *(Start*)start_pointer;
  tl_rt_free(start_pointer);
  const Describe describe = (Describe)tl_system_function(L"kernelbase.dll", "SetThreadDescription");
  if (describe != NULL && start.name != NULL) describe(GetCurrentThread(), start.name);
  tl_rt_free(start.name);
  start.function(NULL);
  // The process then ends without its C runtime's exit().
  if (tl_rt_is_last_thread()) tl_rt_end_process();
  return 0;
}

// From a DLL's constructor too: the thread then begins once the loader is done.
bool tl_rt_start_thread(void* (*function)(void*), const char* name, size_t stack_bytes) {
  Start* start = tl_rt_allocate(sizeof *start);
  if (start == NULL) return false;
  *start = (Start){function, tl_rt_widen(name)};
  HANDLE thread =
      CreateThread(NULL, stack_bytes, run_thread, start, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (thread != NULL) return CloseHandle(thread), true;
  tl_rt_free(start->name);
  tl_rt_free(start);
  return false;
}

typedef LONG(WINAPI* QueryThread)(HANDLE thread, int information_class, void* buffer, ULONG bytes,
                                  ULONG* used);
static QueryThread query_thread;

void tl_rt_watch_for_last_thread(void) {
  query_thread = (QueryThread)tl_system_function(L"ntdll.dll", "NtQueryInformationThread");
}

bool tl_rt_is_last_thread(void) {
  enum { kThreadAmILastThread = 12 };
  ULONG is_last = 0;
  return query_thread != NULL &&
         query_thread(GetCurrentThread(), kThreadAmILastThread, &is_last, sizeof is_last, NULL) ==
             0 &&
         is_last != 0;
}

void tl_rt_sleep(int32_t duration_ns) {
  Sleep(((DWORD)duration_ns + kNsPerMs - 1) / kNsPerMs);
}

// A thread that ExitProcess ended may hold it for ever, and then nobody is left to be kept out.
void tl_rt_lock(TlMutex* mutex) {
  if (tl_rt_other_threads_are_gone()) InitializeSRWLock((SRWLOCK*)mutex);
  AcquireSRWLockExclusive((SRWLOCK*)mutex);
}

bool tl_rt_lock_within(TlMutex* mutex, int64_t duration_ns) {
  const int64_t until_ns = tl_rt_system_ns() + duration_ns;
  while (!TryAcquireSRWLockExclusive((SRWLOCK*)mutex)) {
    if (tl_rt_other_threads_are_gone() || tl_rt_system_ns() >= until_ns) return false;
    Sleep(1);
  }
  return true;
}

void tl_rt_unlock(TlMutex* mutex) {
  ReleaseSRWLockExclusive((SRWLOCK*)mutex);
}

void tl_rt_await(TlCondition* condition, TlMutex* mutex) {
  SleepConditionVariableSRW((CONDITION_VARIABLE*)condition, (SRWLOCK*)mutex, INFINITE, 0);
}

void tl_rt_wake_all(TlCondition* condition) {
  if (!tl_rt_other_threads_are_gone()) WakeAllConditionVariable((CONDITION_VARIABLE*)condition);
}

TlCallerState tl_rt_shield_caller(void) {
  const DWORD last_error = GetLastError();
  return (TlCallerState){errno, (int)last_error};
}

void tl_rt_restore_caller(TlCallerState caller) {
  errno = caller.error;
  SetLastError((DWORD)caller.system_form);
}

// Windows has no signals: only the handler of a fault interrupts an event, on the same stack.
bool tl_rt_interrupts(uintptr_t now, uintptr_t then) {
  return now + kLeastExceptionFrameBytes < then;
}

bool tl_rt_run_once(TlOnce* once, void (*function)(void)) {
  const uint64_t done = UINT64_MAX;
  if (__atomic_load_n(&once->state, __ATOMIC_ACQUIRE) == done) return true;

  const TlCallerState caller = tl_rt_shield_caller();
  const uint64_t self = GetCurrentThreadId();
  uint64_t runner = 0;
  if (__atomic_compare_exchange_n(&once->state, &runner, self, false, __ATOMIC_ACQUIRE,
                                  __ATOMIC_ACQUIRE)) {
    function();
    __atomic_store_n(&once->state, done, __ATOMIC_RELEASE);
  } else if (runner != self) {
    while (__atomic_load_n(&once->state, __ATOMIC_ACQUIRE) != done) Sleep(1);
  }
  tl_rt_restore_caller(caller);
  return runner != self;
}
