// Copies find each other through an ELF note. Unlike a symbol, a note is found in an executable
// that exports nothing and in a plug-in that was loaded with RTLD_LOCAL, and it survives `strip`.

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "runtime/module.h"

// A program without dlopen unloads nothing, and should not have to link it.
#pragma weak dlopen

static const char kNoteName[] = "Tickline";
enum { kNoteType = 1 };

// Null in every copy but the owner.
__attribute__((used, visibility("hidden"))) const TlOwner* tl_rt_published_owner;

// The note holds the distance to that pointer, which needs no relocation at load.
__asm__(
    ".pushsection .note.tickline, \"a\", %note\n"
    ".balign 4\n"
    ".long 9, 4, 1\n"
    ".asciz \"Tickline\"\n"
    ".balign 4\n"
    ".long tl_rt_published_owner - .\n"
    ".popsection\n");

static size_t round_up(size_t bytes, size_t alignment) {
  return (bytes + alignment - 1) & ~(alignment - 1);
}

// Returns the module's tl_rt_published_owner, or null if it has no copy of the library.
static const TlOwner* const* owner_slot_of(const struct dl_phdr_info* module) {
  for (size_t index = 0; index < module->dlpi_phnum; ++index) {
    const ElfW(Phdr)* segment = &module->dlpi_phdr[index];
    if (segment->p_type != PT_NOTE) continue;
    const char* notes = (const char*)(module->dlpi_addr + segment->p_vaddr);
    const size_t alignment = segment->p_align == 8 ? 8 : 4;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
      const ElfW(Nhdr)* note = (const ElfW(Nhdr)*)(notes + at);
      const size_t value_at = round_up(at + sizeof *note + note->n_namesz, alignment);
      at = round_up(value_at + note->n_descsz, alignment);
      if (at <= segment->p_memsz && note->n_type == kNoteType &&
          note->n_namesz == sizeof kNoteName && note->n_descsz == sizeof(int32_t) &&
          memcmp(note + 1, kNoteName, sizeof kNoteName) == 0) {
        const int32_t* distance = (const int32_t*)(notes + value_at);
        return (const TlOwner* const*)((uintptr_t)distance + (uintptr_t)(intptr_t)*distance);
      }
    }
  }
  return NULL;
}

static int take_owner(struct dl_phdr_info* module, size_t size, void* result) {
  (void)size;
  const TlOwner* const* slot = owner_slot_of(module);
  const TlOwner* owner = slot != NULL ? __atomic_load_n(slot, __ATOMIC_ACQUIRE) : NULL;
  *(const TlOwner**)result = owner;
  return owner != NULL;
}

static int take_own_path(struct dl_phdr_info* module, size_t size, void* result) {
  (void)size;
  if (owner_slot_of(module) != &tl_rt_published_owner) return 0;
  *(const char**)result = module->dlpi_name;
  return 1;
}

const TlOwner* tl_rt_find_owner(void) {
  const TlOwner* owner = NULL;
  dl_iterate_phdr(take_owner, &owner);
  return owner;
}

// Modules start in their constructors, which the dynamic linker runs one at a time, so no second
// owner can appear between finding none and this.
void tl_rt_publish_owner(const TlOwner* owner) {
  const char* path = NULL;
  dl_iterate_phdr(take_own_path, &path);
  const bool is_shared_library = path != NULL && *path != '\0';
  if (is_shared_library && dlopen != NULL) dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  __atomic_store_n(&tl_rt_published_owner, owner, __ATOMIC_RELEASE);
}
