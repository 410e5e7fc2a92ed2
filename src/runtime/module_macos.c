// Modules look for the board in their initializers, which dyld runs one at a time.

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/module_board.h"
#include "runtime/platform.h"

__attribute__((used, section("__DATA,__tickline"))) static TlBoard* own_pointer = NULL;

// Null if the image has no copy of the library.
static TlBoard** pointer_in(uint32_t image_index) {
  const struct mach_header_64* image = (const void*)_dyld_get_image_header(image_index);
  if (image == NULL) return NULL;
  const char* at = (const char*)(image + 1);
  for (uint32_t command = 0; command < image->ncmds; ++command) {
    const struct segment_command_64* segment = (const void*)at;
    at += segment->cmdsize;
    if (segment->cmd != LC_SEGMENT_64) continue;
    const struct section_64* sections = (const void*)(segment + 1);
    for (uint32_t index = 0; index < segment->nsects; ++index) {
      if (strncmp(sections[index].sectname, "__tickline", sizeof sections->sectname) == 0)
        return (TlBoard**)(sections[index].addr + _dyld_get_image_vmaddr_slide(image_index));
    }
  }
  return NULL;
}

static TlBoard* find_board(void) {
  for (uint32_t index = 0; index < _dyld_image_count(); ++index) {
    TlBoard** pointer = pointer_in(index);
    TlBoard* board = pointer != NULL ? __atomic_load_n(pointer, __ATOMIC_ACQUIRE) : NULL;
    if (board != NULL) return board;
  }
  static TlBoard last_resort;
  TlBoard* board = calloc(1, sizeof *board);
  if (board != NULL) return board;
  tl_rt_pin_module();
  return &last_resort;
}

TlBoard* tl_rt_board(void) {
  TlBoard* known = __atomic_load_n(&own_pointer, __ATOMIC_ACQUIRE);
  if (known != NULL) return known;
  const TlCallerState caller = tl_rt_shield_caller();
  TlBoard* const found = find_board();
  tl_rt_restore_caller(caller);
  return __atomic_compare_exchange_n(&own_pointer, &known, found, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE)
             ? found
             : known;
}

void tl_rt_pin_module(void) {
  Dl_info image;
  if (dladdr(&own_pointer, &image) != 0)
    dlopen(image.dli_fname, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
}
