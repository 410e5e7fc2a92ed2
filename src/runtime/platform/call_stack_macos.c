#include <dlfcn.h>
#include <execinfo.h>

#include "runtime/platform/call_stack.h"

int tl_rt_walk_stack(void** addresses, int capacity) {
  return backtrace(addresses, capacity);
}

void tl_rt_place_frames(TlCaller caller, void* const* addresses, uint32_t count,
                        TlStackFrame* frames) {
  for (uint32_t index = 0; index < count; ++index) {
    const char* const address = (const char*)addresses[index] - 1;
    Dl_info image;
    if (dladdr(address, &image) == 0) continue;
    frames[index] = (TlStackFrame){
        .module = tl_rt_define_name(caller, kTlDefineModule, tl_impl_name_of(image.dli_fname), 0),
        .address = (uintptr_t)address - (uintptr_t)image.dli_fbase};
  }
}
