// If the executable has a copy, its pointer decides which board holds, by a compare-and-swap. Else
// only DLLs look for one, as they load, and the loader runs them one at a time.

#include <string.h>

#include "runtime/module_board.h"
#include "runtime/platform.h"
#include "runtime/platform_windows.h"

// After windows.h.
#include <psapi.h>

#define TL_BOARD_SECTION ".tlboard"
_Static_assert(sizeof TL_BOARD_SECTION == IMAGE_SIZEOF_SHORT_NAME + 1, "it is compared whole");

__attribute__((used, section(TL_BOARD_SECTION))) static TlBoard* own_pointer = NULL;

// Null if the module has no copy of the library.
static TlBoard** pointer_in(HMODULE module) {
  char* const base = (char*)module;
  const IMAGE_NT_HEADERS* headers = (void*)(base + ((const IMAGE_DOS_HEADER*)base)->e_lfanew);
  const IMAGE_SECTION_HEADER* sections = IMAGE_FIRST_SECTION(headers);
  for (WORD index = 0; index < headers->FileHeader.NumberOfSections; ++index) {
    if (memcmp(sections[index].Name, TL_BOARD_SECTION, IMAGE_SIZEOF_SHORT_NAME) == 0)
      return (TlBoard**)(base + sections[index].VirtualAddress);
  }
  return NULL;
}

static TlBoard* board_of_another_dll(void) {
  DWORD bytes = 0;
  if (!K32EnumProcessModules(GetCurrentProcess(), NULL, 0, &bytes)) return NULL;
  const DWORD capacity_bytes = 2 * bytes;
  HMODULE* modules = tl_rt_allocate(capacity_bytes);
  TlBoard* board = NULL;
  if (modules != NULL &&
      K32EnumProcessModules(GetCurrentProcess(), modules, capacity_bytes, &bytes)) {
    const size_t count = (bytes < capacity_bytes ? bytes : capacity_bytes) / sizeof(HMODULE);
    for (size_t index = 0; index < count && board == NULL; ++index) {
      TlBoard** pointer = pointer_in(modules[index]);
      if (pointer != NULL) board = __atomic_load_n(pointer, __ATOMIC_ACQUIRE);
    }
  }
  tl_rt_free(modules);
  return board;
}

static TlBoard* new_board(void) {
  static TlBoard last_resort;
  TlBoard* board = tl_rt_allocate(sizeof *board);
  if (board != NULL) return board;
  tl_rt_pin_module();
  return &last_resort;
}

static TlBoard* find_board(void) {
  TlBoard** deciding = pointer_in(GetModuleHandleW(NULL));
  TlBoard* known =
      deciding != NULL ? __atomic_load_n(deciding, __ATOMIC_ACQUIRE) : board_of_another_dll();
  if (known != NULL) return known;
  TlBoard* const made = new_board();
  return __atomic_compare_exchange_n(deciding != NULL ? deciding : &own_pointer, &known, made,
                                     false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
             ? made
             : known;
}

TlBoard* tl_rt_board(void) {
  TlBoard* board = __atomic_load_n(&own_pointer, __ATOMIC_ACQUIRE);
  if (board != NULL) return board;
  const TlCallerState caller = tl_rt_shield_caller();
  board = find_board();
  __atomic_store_n(&own_pointer, board, __ATOMIC_RELEASE);
  tl_rt_watch_exits_of_module();
  tl_rt_restore_caller(caller);
  return board;
}

void tl_rt_pin_module(void) {
  HMODULE module;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     (const wchar_t*)&own_pointer, &module);
}

bool tl_rt_is_executable(void) {
  return pointer_in(GetModuleHandleW(NULL)) == &own_pointer;
}

bool tl_rt_executable_has_copy(void) {
  return pointer_in(GetModuleHandleW(NULL)) != NULL;
}
