#include <limits.h>
#include <link.h>
#include <stdlib.h>

#include "runtime/platform/call_stack.h"

#if __has_include(<execinfo.h>) && !(defined(__ANDROID__) && __ANDROID_API__ < 33)
#include <execinfo.h>
#else
#define backtrace(addresses, capacity) ((void)(addresses), (void)(capacity), 0)
#endif

typedef struct Walk {
  TlCaller caller;
  void* const* addresses;
  uint32_t count;
  TlStackFrame* frames;
} Walk;

static bool holds(const struct dl_phdr_info* module, uintptr_t address) {
  for (size_t index = 0; index < module->dlpi_phnum; ++index) {
    const ElfW(Phdr)* segment = &module->dlpi_phdr[index];
    if (segment->p_type == PT_LOAD &&
        address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz)
      return true;
  }
  return false;
}

static uint32_t define_module(TlCaller caller, const char* name) {
  char path[PATH_MAX];
  const char* found =
      name[0] == '/' ? name : realpath(name[0] == '\0' ? "/proc/self/exe" : name, path);
  return tl_rt_define_name(caller, kTlDefineModule, tl_impl_name_of(found != NULL ? found : name),
                           0);
}

static int place_frames(struct dl_phdr_info* module, size_t size, void* walk_pointer) {
  (void)size;
  Walk* walk = walk_pointer;
  uint32_t id = 0;
  for (uint32_t index = 0; index < walk->count; ++index) {
    const uintptr_t address = (uintptr_t)walk->addresses[index] - 1;
    if (!holds(module, address)) continue;
    if (id == 0) id = define_module(walk->caller, module->dlpi_name);
    walk->frames[index] = (TlStackFrame){.module = id, .address = address - module->dlpi_addr};
  }
  return 0;
}

int tl_rt_walk_stack(void** addresses, int capacity) {
  return backtrace(addresses, capacity);
}

void tl_rt_place_frames(TlCaller caller, void* const* addresses, uint32_t count,
                        TlStackFrame* frames) {
  dl_iterate_phdr(place_frames, &(Walk){caller, addresses, count, frames});
}
