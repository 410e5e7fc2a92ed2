#include "runtime/ring/crash.h"

#include <signal.h>
#include <windows.h>

#include "runtime/ring/ring.h"

static LPTOP_LEVEL_EXCEPTION_FILTER replaced;
static void (*replaced_on_abort)(int);

static const char* name_of(DWORD code) {
  switch (code) {
    case EXCEPTION_ACCESS_VIOLATION:
      return "access violation";
    case EXCEPTION_STACK_OVERFLOW:
      return "stack overflow";
    default:
      return "unhandled exception";
  }
}

static LONG WINAPI on_crash(EXCEPTION_POINTERS* exception) {
  tl_rt_save_for_crash(name_of(exception->ExceptionRecord->ExceptionCode));
  return replaced != NULL ? replaced(exception) : EXCEPTION_CONTINUE_SEARCH;
}

// abort() raises no exception that a filter sees. It ends the process once this returns.
static void on_abort(int number) {
  tl_rt_save_for_crash("SIGABRT");  // NOLINT(bugprone-signal-handler): it takes no lock.
  void (*const next)(int) = replaced_on_abort;
  if (next != SIG_DFL && next != SIG_IGN && next != SIG_ERR) next(number);
}

void tl_rt_catch_crashes(void) {
  replaced = SetUnhandledExceptionFilter(on_crash);
  replaced_on_abort = signal(SIGABRT, on_abort);
}
