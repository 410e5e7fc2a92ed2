// Outside ELF, the copies of the library meet on a board. Each module that has a copy points to it
// from a note in a section of its own, which is found without exports and survives stripping.

#pragma once

#include "runtime/module/owner.h"
#include "runtime/module/process_wide.h"

// The copies may be of different versions, so the layout is frozen.
typedef struct TlBoard {
  const TlOwner* owner;
  void* objects[kTlProcessWideSlots];
  // For Windows, where the module that is told of an exit last need not be the owner.
  void (*on_thread_exit)(void);
  void (*on_exit)(void);
  uintptr_t spare[13];
} TlBoard;

// What the other copies see of this one. The layout is frozen.
typedef struct TlModuleNote {
  uint64_t mark;  // A linker may pad the section.
  TlBoard* board;
  const void* sleeper;  // See module.h.
  uintptr_t spare[5];
} TlModuleNote;

#define TL_MODULE_NOTE_MARK UINT64_C(0x656e696c6b636954)  // "Tickline"

extern TL_IMPL_HIDDEN TlModuleNote tl_rt_module_note;

// Null if the section has none.
TlModuleNote* tl_rt_note_in_section(void* section, size_t bytes);
// Those of all modules, each while it cannot be unloaded.
void tl_rt_visit_notes(void (*visit)(TlModuleNote* note, void* user), void* user);
// Some other module's, or else a new one.
TlBoard* tl_rt_find_any_board(void);
TlBoard* tl_rt_new_board(void);

// Never null, and never freed.
TlBoard* tl_rt_board(void);
// Keeps this copy's module from being unloaded.
void tl_rt_pin_module(void);
