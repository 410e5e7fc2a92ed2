#include "runtime/ring/crash.h"

#include <windows.h>

#include "runtime/ring/ring.h"

static LPTOP_LEVEL_EXCEPTION_FILTER replaced;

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

void tl_rt_catch_crashes(void) {
  replaced = SetUnhandledExceptionFilter(on_crash);
}
