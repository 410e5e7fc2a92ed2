// Copies find each other through an ELF note. Unlike a symbol, a note is found in an executable
// that exports nothing and in a plug-in that was loaded with RTLD_LOCAL, and it survives `strip`.

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

#include "runtime/module/module.h"
#include "runtime/module/process_wide.h"

// A program without dlopen unloads nothing, and should not have to link it.
#pragma weak dlopen

static const char kNoteName[] = "Tickline";
enum { kNoteType = 1 };

// What the other copies see of this one. The layout is frozen.
typedef struct TlPublished {
  const TlOwner* owner;  // Null in every copy but the owner.
  void* objects[kTlProcessWideSlots];
} TlPublished;

__attribute__((used, visibility("hidden"))) TlPublished tl_rt_published;

// The note holds the distance to that variable, which needs no relocation at load.
__asm__(
    ".pushsection .note.tickline, \"a\", %note\n"
    ".balign 4\n"
    ".long 9, 4, 1\n"
    ".asciz \"Tickline\"\n"
    ".balign 4\n"
    ".long tl_rt_published - .\n"
    ".popsection\n");

static size_t round_up(size_t bytes, size_t alignment) {
  return (bytes + alignment - 1) & ~(alignment - 1);
}

// Returns the module's tl_rt_published, or null if it has no copy of the library.
static const TlPublished* published_by(const struct dl_phdr_info* module) {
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
        return (const TlPublished*)((uintptr_t)distance + (uintptr_t)(intptr_t)*distance);
      }
    }
  }
  return NULL;
}

static int take_owner(struct dl_phdr_info* module, size_t size, void* result) {
  (void)size;
  const TlPublished* copy = published_by(module);
  const TlOwner* owner = copy != NULL ? __atomic_load_n(&copy->owner, __ATOMIC_ACQUIRE) : NULL;
  *(const TlOwner**)result = owner;
  return owner != NULL;
}

static int take_own_path(struct dl_phdr_info* module, size_t size, void* result) {
  (void)size;
  if (published_by(module) != &tl_rt_published) return 0;
  *(const char**)result = module->dlpi_name;
  return 1;
}

const TlOwner* tl_rt_find_owner(void) {
  const TlOwner* owner = NULL;
  dl_iterate_phdr(take_owner, &owner);
  return owner;
}

static void pin_this_module(void) {
  const char* path = NULL;
  dl_iterate_phdr(take_own_path, &path);
  const bool is_shared_library = path != NULL && *path != '\0';
  if (is_shared_library && dlopen != NULL) dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

// Modules start in their constructors, which the dynamic linker runs one at a time, so no second
// owner can appear between finding none and this. A later start has won kTlSlotStarter.
void tl_rt_publish_owner(const TlOwner* owner) {
  pin_this_module();
  __atomic_store_n(&tl_rt_published.owner, owner, __ATOMIC_SEQ_CST);
}

void tl_rt_publish_sleeper(const TlSleeper* sleeper) {
  __atomic_store_n(&tl_rt_published.objects[kTlSlotSleeper], (void*)sleeper, __ATOMIC_SEQ_CST);
}

typedef struct Visit {
  void (*function)(const TlSleeper* sleeper, void* user);
  void* user;
} Visit;

static int visit_sleeper(struct dl_phdr_info* module, size_t size, void* visit_pointer) {
  (void)size;
  const Visit* visit = visit_pointer;
  const TlPublished* copy = published_by(module);
  const TlSleeper* sleeper =
      copy != NULL ? __atomic_load_n(&copy->objects[kTlSlotSleeper], __ATOMIC_SEQ_CST) : NULL;
  if (sleeper != NULL) visit->function(sleeper, visit->user);
  return 0;
}

void tl_rt_visit_sleepers(void (*visit)(const TlSleeper* sleeper, void* user), void* user) {
  dl_iterate_phdr(visit_sleeper, &(Visit){visit, user});
}

typedef struct Claim {
  TlProcessWideSlot slot;
  void* mine;
  void* winner;
} Claim;

static int take_object(struct dl_phdr_info* module, size_t size, void* claim_pointer) {
  (void)size;
  Claim* claim = claim_pointer;
  const TlPublished* copy = published_by(module);
  if (copy != NULL) claim->winner = __atomic_load_n(&copy->objects[claim->slot], __ATOMIC_ACQUIRE);
  return claim->winner != NULL;
}

// As a callback of dl_iterate_phdr it runs under the loader's recursive lock, the only one that all
// copies share.
static int settle_claim(struct dl_phdr_info* module, size_t size, void* claim_pointer) {
  (void)module, (void)size;
  Claim* claim = claim_pointer;
  dl_iterate_phdr(take_object, claim);
  if (claim->winner == NULL) claim->winner = claim->mine;
  __atomic_store_n(&tl_rt_published.objects[claim->slot], claim->winner, __ATOMIC_RELEASE);
  return 1;
}

void* tl_rt_process_wide(TlProcessWideSlot slot, void* mine) {
  void* known = __atomic_load_n(&tl_rt_published.objects[slot], __ATOMIC_ACQUIRE);
  if (known != NULL) return known;
  const int saved_errno = errno;
  Claim claim = {slot, mine, NULL};
  dl_iterate_phdr(settle_claim, &claim);
  if (mine != NULL && claim.winner == mine) pin_this_module();
  errno = saved_errno;
  return claim.winner;
}
