// Modules look for the board in their initializers, which dyld runs one at a time.

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <mach-o/getsect.h>
#include <stdlib.h>

#include "runtime/module_board.h"
#include "runtime/platform.h"

__attribute__((used, section("__DATA,__tickline"))) static TlBoard* own_pointer = NULL;

static TlBoard* find_board(void) {
  for (uint32_t index = 0; index < _dyld_image_count(); ++index) {
    const struct mach_header_64* image = (const void*)_dyld_get_image_header(index);
    unsigned long bytes = 0;
    TlBoard** pointer =
        image != NULL ? (TlBoard**)getsectiondata(image, "__DATA", "__tickline", &bytes) : NULL;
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
