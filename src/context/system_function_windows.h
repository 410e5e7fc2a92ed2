#pragma once

#include <windows.h>

typedef void (*TlSystemFunction)(void);

// For what not every version of Windows has, or what would need another import library. Null if the
// module is not loaded or lacks it. A null module is the executable.
static inline TlSystemFunction tl_system_function(const wchar_t* module_name, const char* name) {
  const DWORD saved_error = GetLastError();
  HMODULE module = GetModuleHandleW(module_name);
  const FARPROC function = module != NULL ? GetProcAddress(module, name) : NULL;
  SetLastError(saved_error);
  return (TlSystemFunction)function;
}
