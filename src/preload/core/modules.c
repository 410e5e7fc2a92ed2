#include "preload/core/modules.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "preload/core/wrap.h"
#include "preload/functions/sites.h"

static char executable[PATH_MAX];
static uint32_t generation;

void start_modules(void) {
  // Under `ld.so PROGRAM` the kernel knows only of the former.
  const char* path = getauxval(AT_BASE) != 0 ? "/proc/self/exe" : program_invocation_name;
  if (realpath(path, executable) == NULL) strncpy(executable, path, sizeof executable - 1);
}

#ifdef DLFO_STRUCT_HAS_EH_DBASE

bool find_module(const void* address, Module* module) {
  struct dl_find_object found;
  if (_dl_find_object((void*)address, &found) != 0) return false;
  *module = (Module){found.dlfo_link_map->l_addr, found.dlfo_link_map->l_name};
  return true;
}

#else

bool find_module(const void* address, Module* module) {
  Dl_info symbol;
  struct link_map* map;
  if (dladdr1(address, &symbol, (void**)&map, RTLD_DL_LINKMAP) == 0) return false;
  *module = (Module){map->l_addr, map->l_name};
  return true;
}

#endif

// Not inlined, because its buffer is much for a small stack.
__attribute__((noinline)) static uint32_t define_by_full_path(
    tl_impl_address place, uint32_t (*define)(tl_impl_address place, const void* user),
    const void* user) {
  char path[PATH_MAX];
  const int saved_errno = errno;
  if (realpath(place.module, path) != NULL) place.module = path;
  errno = saved_errno;
  return define(place, user);
}

uint32_t define_at(const void* address, uint32_t (*define)(tl_impl_address place, const void* user),
                   const void* user) {
  Module module;
  if (!find_module(address, &module)) return 0;
  const tl_impl_address place = {module.name[0] == '\0' ? executable : module.name,
                                 (uint32_t)((uintptr_t)address - module.bias)};
  return place.module[0] == '/' ? define(place, user) : define_by_full_path(place, define, user);
}

uint32_t module_generation(void) {
  return __atomic_load_n(&generation, __ATOMIC_ACQUIRE);
}

WRAPPER(int, dlclose, void* handle) {
  const int result = ORIGINAL(dlclose)(handle);
  __atomic_fetch_add(&generation, 1, __ATOMIC_RELEASE);
  forget_function_sites();
  return result;
}

void close_module(void* handle) {
  ORIGINAL(dlclose)(handle);
}
