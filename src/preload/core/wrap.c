#include "preload/core/wrap.h"

#include <dlfcn.h>
#include <errno.h>

// The linker defines these around the section.
extern __attribute__((visibility("hidden"))) Original* __start_tickline_originals[];
extern __attribute__((visibility("hidden"))) Original* __stop_tickline_originals[];

static int not_implemented(void) {
  errno = ENOSYS;
  return -1;
}

void* find_original(Original* original) {
  const int saved_errno = errno;
  void* found =
      original->version != NULL ? dlvsym(RTLD_NEXT, original->name, original->version) : NULL;
  if (found == NULL) found = dlsym(RTLD_NEXT, original->name);
  if (found == NULL) {
    dlerror();
    found = (void*)not_implemented;
  }
  __atomic_store_n(&original->address, found, __ATOMIC_RELAXED);
  errno = saved_errno;
  return found;
}

void find_all_originals(void) {
  for (Original** at = __start_tickline_originals; at != __stop_tickline_originals; ++at)
    address_of_original(*at);
}
