// If the executable has a copy, its note decides which board holds, by a compare-and-swap. Else
// only DLLs look for one, as they load, and the loader runs them one at a time.

#include <string.h>

#include "runtime/module/module_board.h"
#include "runtime/platform/platform.h"
#include "runtime/platform/platform_windows.h"

// After windows.h.
#include <psapi.h>

#define TL_NOTE_SECTION ".tlboard"
_Static_assert(sizeof TL_NOTE_SECTION == IMAGE_SIZEOF_SHORT_NAME + 1, "it is compared whole");

__attribute__((used, section(TL_NOTE_SECTION)))
TlModuleNote tl_rt_module_note = {TL_MODULE_NOTE_MARK};

// Null if the module has no copy of the library.
static TlModuleNote* note_in(HMODULE module) {
  char* const base = (char*)module;
  const IMAGE_NT_HEADERS* headers = (void*)(base + ((const IMAGE_DOS_HEADER*)base)->e_lfanew);
  const IMAGE_SECTION_HEADER* section = IMAGE_FIRST_SECTION(headers);
  for (WORD index = 0; index < headers->FileHeader.NumberOfSections; ++index, ++section) {
    if (memcmp(section->Name, TL_NOTE_SECTION, IMAGE_SIZEOF_SHORT_NAME) == 0)
      return tl_rt_note_in_section(base + section->VirtualAddress, section->Misc.VirtualSize);
  }
  return NULL;
}

// The list takes no lock, so it may fail while another thread changes it. Null if it always did.
static HMODULE* list_modules(size_t* count) {
  enum { kAttempts = 16 };
  DWORD capacity_bytes = 256 * sizeof(HMODULE);
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    HMODULE* modules = tl_rt_allocate(capacity_bytes);
    DWORD bytes = 0;
    if (modules != NULL &&
        K32EnumProcessModules(GetCurrentProcess(), modules, capacity_bytes, &bytes) &&
        bytes <= capacity_bytes) {
      *count = bytes / sizeof(HMODULE);
      return modules;
    }
    tl_rt_free(modules);
    if (bytes > capacity_bytes) capacity_bytes = 2 * bytes;
  }
  return NULL;
}

void tl_rt_visit_notes(void (*visit)(TlModuleNote* note, void* user), void* user) {
  size_t count = 0;
  HMODULE* modules = list_modules(&count);
  for (size_t index = 0; index < count; ++index) {
    HMODULE held;
    if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (void*)modules[index], &held))
      continue;
    TlModuleNote* note = note_in(held);
    if (note != NULL) visit(note, user);
    FreeLibrary(held);
  }
  tl_rt_free(modules);
}

static TlBoard* find_board(void) {
  TlModuleNote* deciding = note_in(GetModuleHandleW(NULL));
  if (deciding == NULL) return tl_rt_find_any_board();
  TlBoard* known = __atomic_load_n(&deciding->board, __ATOMIC_ACQUIRE);
  if (known != NULL) return known;
  TlBoard* const made = tl_rt_new_board();
  const bool is_first = __atomic_compare_exchange_n(&deciding->board, &known, made, false,
                                                    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  return is_first ? made : known;
}

TlBoard* tl_rt_board(void) {
  static TlBoard* known;
  TlBoard* board = __atomic_load_n(&known, __ATOMIC_ACQUIRE);
  if (board != NULL) return board;
  const TlCallerState caller = tl_rt_shield_caller();
  board = find_board();
  __atomic_store_n(&tl_rt_module_note.board, board, __ATOMIC_RELEASE);
  __atomic_store_n(&known, board, __ATOMIC_RELEASE);
  tl_rt_watch_exits_of_module();
  tl_rt_restore_caller(caller);
  return board;
}

void tl_rt_pin_module(void) {
  HMODULE module;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     (const void*)&tl_rt_module_note, &module);
}

bool tl_rt_is_executable(void) {
  return note_in(GetModuleHandleW(NULL)) == &tl_rt_module_note;
}

bool tl_rt_executable_has_copy(void) {
  return note_in(GetModuleHandleW(NULL)) != NULL;
}
