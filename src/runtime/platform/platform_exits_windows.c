// How the owner learns that a thread or the process ends.
//
// A DLL that the program imports starts before the executable, so it often is the owner. But it
// hears of a thread's end before the executable's destructors have run, and of the process's only
// in ExitProcess, where the sender thread is dead and Winsock may be too. So the owner puts its
// functions on the board, and the executable's copy calls them if there is one.

#include <stdlib.h>

#include "runtime/module/module_board.h"
#include "runtime/platform/platform.h"
#include "runtime/platform/platform_windows.h"

static void (*thread_exit_function)(void* value);
static TL_THREAD_LOCAL void* thread_exit_value;
static bool ends_threads;  // Whether this module calls the board's function.
static bool ends_process_at_detach;
static bool other_threads_are_gone;

static void end_this_thread(void) {
  void** const slot = TL_OF_THIS_THREAD(thread_exit_value);
  for (void* value; (value = *slot) != NULL;) {
    *slot = NULL;
    thread_exit_function(value);
  }
}

void tl_rt_end_process(void) {
  void (*const function)(void) =
      __atomic_exchange_n(&tl_rt_board()->on_exit, NULL, __ATOMIC_ACQ_REL);
  if (function != NULL) function();
}

static void NTAPI on_loader_event(void* module, DWORD reason, void* reserved) {
  (void)module, (void)reserved;
  if (reason == DLL_THREAD_DETACH && __atomic_load_n(&ends_threads, __ATOMIC_ACQUIRE)) {
    void (*const function)(void) =
        __atomic_load_n(&tl_rt_board()->on_thread_exit, __ATOMIC_ACQUIRE);
    if (function != NULL) function();
  }
  // The owner is pinned, so for it this is no FreeLibrary but an exit that has skipped atexit().
  if (reason == DLL_PROCESS_DETACH && __atomic_load_n(&ends_process_at_detach, __ATOMIC_ACQUIRE)) {
    other_threads_are_gone = true;
    tl_rt_end_process();
  }
}

// The linker sorts these by name, and the C runtime's own, which run destructors, come before Y.
__attribute__((used, section(".CRT$XLY"))) const PIMAGE_TLS_CALLBACK tl_rt_loader_callback =
    on_loader_event;

// In the executable's first constructor, so that atexit() calls it after all destructors.
void tl_rt_watch_exits_of_module(void) {
  if (!tl_rt_is_executable()) return;
  __atomic_store_n(&ends_threads, true, __ATOMIC_RELEASE);
  atexit(tl_rt_end_process);
}

bool tl_rt_watch_thread_exits(void (*function)(void* value)) {
  thread_exit_function = function;
  __atomic_store_n(&tl_rt_board()->on_thread_exit, end_this_thread, __ATOMIC_RELEASE);
  if (!tl_rt_executable_has_copy()) __atomic_store_n(&ends_threads, true, __ATOMIC_RELEASE);
  return true;
}

void tl_rt_ignore_thread_exits(void) {
  __atomic_store_n(&tl_rt_board()->on_thread_exit, NULL, __ATOMIC_RELEASE);
  __atomic_store_n(&ends_threads, tl_rt_is_executable(), __ATOMIC_RELEASE);
}

void tl_rt_watch_this_thread(void* value) {
  *TL_OF_THIS_THREAD(thread_exit_value) = value;
}

// A DLL's own atexit() has a list of its own. These are the lists that a host's exit() runs.
static void join_exit_of_host(void) {
  typedef int(__cdecl * AtExit)(void(__cdecl*)(void));
  const AtExit lists[] = {(AtExit)tl_system_function(L"ucrtbase.dll", "_crt_atexit"),
                          (AtExit)tl_system_function(L"ucrtbased.dll", "_crt_atexit"),
                          (AtExit)tl_system_function(L"msvcrt.dll", "atexit")};
  for (size_t index = 0; index < ARRAYSIZE(lists); ++index) {
    if (lists[index] != NULL) lists[index](tl_rt_end_process);
  }
}

void tl_rt_at_exit(void (*function)(void)) {
  tl_rt_pin_module();
  __atomic_store_n(&tl_rt_board()->on_exit, function, __ATOMIC_RELEASE);
  if (!__atomic_exchange_n(&ends_process_at_detach, true, __ATOMIC_ACQ_REL) &&
      !tl_rt_executable_has_copy()) {
    join_exit_of_host();
  }
}

void tl_rt_at_fork(void (*before)(void), void (*after_in_child)(void)) {
  (void)before, (void)after_in_child;
}

void tl_rt_around_fork(void (*before)(void), void (*after)(void)) {
  (void)before, (void)after;
}

bool tl_rt_other_threads_are_gone(void) {
  return other_threads_are_gone;
}
