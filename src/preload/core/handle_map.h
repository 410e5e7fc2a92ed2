// What the wrappers know of a library's handles. A handle is used by one thread at a time.

#pragma once

#include "preload/core/short_lock.h"

// The first member of what is kept for a handle.
typedef struct HandleEntry {
  struct HandleEntry* next;
  const void* handle;
} HandleEntry;

enum { kHandleBuckets = 1024 };

typedef struct HandleMap {
  struct {
    ShortLock lock;
    HandleEntry* first;
  } buckets[kHandleBuckets];
} HandleMap;

// These give null if there is none.
void* find_handle(HandleMap* map, const void* handle);
void* remove_handle(HandleMap* map, const void* handle);
// The handle has no entry yet.
void add_handle(HandleMap* map, const void* handle, HandleEntry* entry);
