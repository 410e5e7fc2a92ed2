#include "runtime/platform/call_stack.h"
#include "runtime/platform/platform_windows.h"

int tl_rt_walk_stack(void** addresses, int capacity) {
  return RtlCaptureStackBackTrace(0, (DWORD)capacity, addresses, NULL);
}

static uint32_t define_module(TlCaller caller, HMODULE module) {
  enum { kPathUnits = 1024 };
  wchar_t wide[kPathUnits];
  char path[3 * kPathUnits];
  const DWORD units = GetModuleFileNameW(module, wide, kPathUnits);
  const size_t bytes = tl_rt_narrow(wide, units, path, sizeof path);
  tl_rt_use_slashes(path, bytes);
  return tl_rt_define_name(caller, kTlDefineModule, (tl_impl_name){path, bytes}, 0);
}

void tl_rt_place_frames(TlCaller caller, void* const* addresses, uint32_t count,
                        TlStackFrame* frames) {
  void* last_base = NULL;
  uint32_t id = 0;
  for (uint32_t index = 0; index < count; ++index) {
    char* const address = (char*)addresses[index] - 1;
    void* base = NULL;
    if (RtlPcToFileHeader(address, &base) == NULL) continue;
    if (base != last_base) id = define_module(caller, base);
    last_base = base;
    frames[index] = (TlStackFrame){.module = id, .address = (uintptr_t)address - (uintptr_t)base};
  }
}
