// Records the caller's stack as places in files, which the recorder can name after the process or
// its plug-in is gone.

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>

#include "runtime/api.h"

#if __has_include(<execinfo.h>)
#include <execinfo.h>
#else
#define backtrace(addresses, capacity) 0
#endif

typedef struct Walk {
  TlCaller caller;
  void** addresses;
  struct {
    TlStackRecord head;
    TlStackFrame frames[kTlMaxStackFrames];
  } record;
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
  for (uint32_t index = 0; index < walk->record.head.frame_count; ++index) {
    const uintptr_t address = (uintptr_t)walk->addresses[index] - 1;
    if (!holds(module, address)) continue;
    if (id == 0) id = define_module(walk->caller, module->dlpi_name);
    walk->record.frames[index] =
        (TlStackFrame){.module = id, .address = address - module->dlpi_addr};
  }
  return 0;
}

static void record_stack(const void* innermost, bool is_for_message) {
  if (!tl_is_recording()) return;
  const int saved_errno = errno;
  enum { kOwnFrames = 8 };  // At most; a sanitizer adds some.
  void* addresses[kOwnFrames + kTlMaxStackFrames];
  const int count = backtrace(addresses, kOwnFrames + kTlMaxStackFrames);
  int first = 0;
  while (first < count && addresses[first] != innermost) ++first;
  Walk walk = {tl_rt_enter_api(), addresses + first};
  const uint32_t frame_count =
      (uint32_t)(count - first < kTlMaxStackFrames ? count - first : kTlMaxStackFrames);
  walk.record.head = (TlStackRecord){is_for_message, frame_count};
  if (walk.caller.cursor != NULL) {
    dl_iterate_phdr(place_frames, &walk);
    walk.caller.owner->record(walk.caller.cursor, kTlRecordStack, &walk.record,
                              (sizeof(TlStackRecord) + frame_count * sizeof(TlStackFrame)) / 8);
  }
  errno = saved_errno;
}

__attribute__((noinline)) void tl_attach_stack(void) {
  record_stack(__builtin_return_address(0), false);
}

__attribute__((noinline)) void tl_impl_stack_for_message(void) {
  record_stack(__builtin_return_address(0), true);
}
