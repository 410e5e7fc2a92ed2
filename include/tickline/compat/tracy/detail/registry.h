// Tracy's macros name a plot or a fiber where Tickline wants its unit or its state. These tables
// find one from the other without a lock. Entries are never removed.

#ifndef TICKLINE_COMPAT_TRACY_REGISTRY_H
#define TICKLINE_COMPAT_TRACY_REGISTRY_H

#include <stdlib.h>

#include "switches.h"

// A variable that all files share, in C and C++, and on ELF all libraries that are linked together.
// Different versions of this header then meet, so a new layout needs a new name.
#ifdef _WIN32
#define TL_IMPL_TRACY_MERGED __declspec(selectany)
#else
#define TL_IMPL_TRACY_MERGED __attribute__((weak, visibility("default")))
#endif
#ifdef __cplusplus
#define TL_IMPL_TRACY_SHARED(...)   \
  extern "C" {                      \
  TL_IMPL_TRACY_MERGED __VA_ARGS__; \
  }
#else
#define TL_IMPL_TRACY_SHARED(...) TL_IMPL_TRACY_MERGED __VA_ARGS__;
#endif

#ifdef TL_IMPL_GNU
#define TL_IMPL_TRACY_LOAD(type, source) __atomic_load_n(source, __ATOMIC_ACQUIRE)
#define TL_IMPL_TRACY_STORE(target, value) __atomic_store_n(target, value, __ATOMIC_RELEASE)
#define TL_IMPL_TRACY_REPLACE(target, old, value) __sync_bool_compare_and_swap(target, old, value)
#define TL_IMPL_TRACY_INCREMENT(target) __sync_add_and_fetch(target, 1)
#else
#include <intrin.h>
#define TL_IMPL_TRACY_LOAD(type, source) (*(type const volatile*)(source))
#define TL_IMPL_TRACY_STORE(target, value) _InterlockedExchange((volatile long*)(target), value)
#define TL_IMPL_TRACY_REPLACE(target, old, value) \
  (_InterlockedCompareExchangePointer((void* volatile*)(target), value, old) == (old))
#define TL_IMPL_TRACY_INCREMENT(target) _InterlockedIncrement((volatile long*)(target))
#endif

// The first member of what a table holds.
typedef struct tl_impl_tracy_entry {
  struct tl_impl_tracy_entry* next;
  uint64_t key;
} tl_impl_tracy_entry;

typedef struct tl_impl_tracy_table {
  tl_impl_tracy_entry* lists[1024];
} tl_impl_tracy_table;

TL_IMPL_INLINE tl_impl_tracy_entry** tl_impl_tracy_list(tl_impl_tracy_table* table, uint64_t key) {
  return &table->lists[key * UINT64_C(0x9e3779b97f4a7c15) >> 54];
}

TL_IMPL_INLINE void* tl_impl_tracy_search(tl_impl_tracy_entry* entry, uint64_t key) {
  while (entry != TL_IMPL_NULL && entry->key != key) entry = entry->next;
  return entry;
}

TL_IMPL_INLINE void* tl_impl_tracy_find(tl_impl_tracy_table* table, uint64_t key) {
  return tl_impl_tracy_search(
      TL_IMPL_TRACY_LOAD(tl_impl_tracy_entry*, tl_impl_tracy_list(table, key)), key);
}

// Returns the key's entry, of which a new one is all zeros after its key. Null: out of memory.
TL_IMPL_INLINE void* tl_impl_tracy_find_or_add(tl_impl_tracy_table* table, uint64_t key,
                                               size_t entry_bytes) {
  tl_impl_tracy_entry** const list = tl_impl_tracy_list(table, key);
  for (;;) {
    tl_impl_tracy_entry* const first = TL_IMPL_TRACY_LOAD(tl_impl_tracy_entry*, list);
    void* const found = tl_impl_tracy_search(first, key);
    if (found != TL_IMPL_NULL) return found;
    tl_impl_tracy_entry* const added = TL_IMPL_CAST(tl_impl_tracy_entry*, calloc(1, entry_bytes));
    if (added == TL_IMPL_NULL) return added;
    added->next = first;
    added->key = key;
    if (TL_IMPL_TRACY_REPLACE(list, first, added)) return added;
    free(added);
  }
}

#endif
