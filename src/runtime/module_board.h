// Outside ELF, the copies of the library meet on a board. Each module that has a copy points to it
// from a section of its own, which is found without exports and survives stripping.

#pragma once

#include "runtime/owner.h"
#include "runtime/process_wide.h"

// The copies may be of different versions, so the layout is frozen.
typedef struct TlBoard {
  const TlOwner* owner;
  void* objects[kTlProcessWideSlots];
  // For Windows, where the module that is told of an exit last need not be the owner.
  void (*on_thread_exit)(void);
  void (*on_exit)(void);
  uintptr_t spare[13];
} TlBoard;

// Never null, and never freed.
TlBoard* tl_rt_board(void);
// Keeps this copy's module from being unloaded.
void tl_rt_pin_module(void);
