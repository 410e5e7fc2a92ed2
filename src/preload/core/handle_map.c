#include "preload/core/handle_map.h"

// Giving up would leave a library with pointers to an entry that is out of date. So a lock that a
// fork left held is taken over.
static HandleEntry** lock_bucket(HandleMap* map, const void* handle, ShortLock** lock) {
  const size_t index = ((uintptr_t)handle * 0x9e3779b97f4a7c15 >> 32) % kHandleBuckets;
  *lock = &map->buckets[index].lock;
  take_short_lock(*lock);
  HandleEntry** link = &map->buckets[index].first;
  while (*link != NULL && (*link)->handle != handle) link = &(*link)->next;
  return link;
}

void* find_handle(HandleMap* map, const void* handle) {
  ShortLock* lock;
  HandleEntry* entry = *lock_bucket(map, handle, &lock);
  release_short_lock(lock);
  return entry;
}

void* remove_handle(HandleMap* map, const void* handle) {
  ShortLock* lock;
  HandleEntry** link = lock_bucket(map, handle, &lock);
  HandleEntry* entry = *link;
  if (entry != NULL) *link = entry->next;
  release_short_lock(lock);
  return entry;
}

void add_handle(HandleMap* map, const void* handle, HandleEntry* entry) {
  ShortLock* lock;
  *entry = (HandleEntry){NULL, handle};
  *lock_bucket(map, handle, &lock) = entry;
  release_short_lock(lock);
}
