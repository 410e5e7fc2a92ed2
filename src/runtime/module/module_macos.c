// Modules look for the board in their initializers, which dyld runs one at a time.

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <string.h>

#include "runtime/module/module_board.h"
#include "runtime/platform/platform.h"

__attribute__((used, section("__DATA,__tickline")))
TlModuleNote tl_rt_module_note = {TL_MODULE_NOTE_MARK};

// Null if the image has no copy of the library.
static TlModuleNote* note_in(uint32_t image_index) {
  const struct mach_header_64* image = (const void*)_dyld_get_image_header(image_index);
  if (image == NULL) return NULL;
  const uintptr_t slide = (uintptr_t)_dyld_get_image_vmaddr_slide(image_index);
  const char* at = (const char*)(image + 1);
  for (uint32_t command = 0; command < image->ncmds; ++command) {
    const struct segment_command_64* segment = (const void*)at;
    at += segment->cmdsize;
    if (segment->cmd != LC_SEGMENT_64) continue;
    const struct section_64* section = (const void*)(segment + 1);
    for (uint32_t index = 0; index < segment->nsects; ++index, ++section) {
      if (strncmp(section->sectname, "__tickline", sizeof section->sectname) == 0)
        return tl_rt_note_in_section((void*)(section->addr + slide), section->size);
    }
  }
  return NULL;
}

// dyld never unloads an image that has thread-local variables, as each with a copy does.
void tl_rt_visit_notes(void (*visit)(TlModuleNote* note, void* user), void* user) {
  for (uint32_t index = 0; index < _dyld_image_count(); ++index) {
    TlModuleNote* note = note_in(index);
    if (note != NULL) visit(note, user);
  }
}

TlBoard* tl_rt_board(void) {
  TlBoard* known = __atomic_load_n(&tl_rt_module_note.board, __ATOMIC_ACQUIRE);
  if (known != NULL) return known;
  const TlCallerState caller = tl_rt_shield_caller();
  TlBoard* const found = tl_rt_find_any_board();
  tl_rt_restore_caller(caller);
  const bool is_first = __atomic_compare_exchange_n(&tl_rt_module_note.board, &known, found, false,
                                                    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  return is_first ? found : known;
}

void tl_rt_pin_module(void) {
  Dl_info image;
  if (dladdr(&tl_rt_module_note, &image) != 0)
    dlopen(image.dli_fname, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
}
