#include "runtime/remote/spool_folder.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/process.h"
#include "runtime/remote/hand_over.h"
#include "wire/stream.h"

// A file takes at least this much of a disk, and counting it so bounds the number of files.
enum { kLeastFileBytes = 4096 };

typedef struct Entry {
  TlSpoolName name;
  int64_t written_ns;
  uint64_t size_bytes;
  bool is_open;
} Entry;

typedef struct Listing {
  const TlDescriptor* folder;
  Entry* entries;  // The oldest first.
  size_t count;
  size_t capacity;
} Listing;

static bool ends_with(const char* text, const char* suffix) {
  const size_t bytes = strlen(text);
  return bytes > strlen(suffix) && strcmp(text + bytes - strlen(suffix), suffix) == 0;
}

static int by_age(const void* a, const void* b) {
  const Entry* first = a;
  const Entry* second = b;
  if (first->written_ns != second->written_ns)
    return first->written_ns < second->written_ns ? -1 : 1;
  return strcmp(first->name.text, second->name.text);
}

// Returns false if there is no memory.
static bool add_entry(const char* name, void* user) {
  Listing* listing = user;
  Entry entry = {.is_open = ends_with(name, TL_OPEN_SPOOL_SUFFIX)};
  TlFileFacts facts;
  if ((!entry.is_open && !ends_with(name, TL_SPOOL_SUFFIX)) || strlen(name) >= sizeof entry.name ||
      !tl_rt_describe_file(listing->folder, name, &facts)) {
    return true;
  }
  memcpy(entry.name.text, name, strlen(name));
  entry.written_ns = facts.written_ns;
  entry.size_bytes = facts.size_bytes < kLeastFileBytes ? kLeastFileBytes : facts.size_bytes;
  if (listing->count == listing->capacity) {
    listing->capacity = 2 * listing->capacity + 16;
    Entry* grown = realloc(listing->entries, listing->capacity * sizeof entry);
    if (grown == NULL) return false;
    listing->entries = grown;
  }
  listing->entries[listing->count++] = entry;
  return true;
}

// The caller frees the entries, also after a failure.
static bool list_files(const TlDescriptor* folder, Listing* listing) {
  *listing = (Listing){.folder = folder};
  const bool is_whole = tl_rt_list_folder(folder, add_entry, listing);
  if (listing->count > 1) qsort(listing->entries, listing->count, sizeof(Entry), by_age);
  return is_whole;
}

static TlSpoolName final_name(TlSpoolName name) {
  name.text[strlen(name.text) - (sizeof TL_OPEN_SPOOL_SUFFIX - sizeof TL_SPOOL_SUFFIX)] = '\0';
  return name;
}

void tl_rt_finish_spool_name(const TlDescriptor* folder, TlSpoolName name) {
  const TlSpoolName finished = final_name(name);
  if (tl_rt_rename_file(folder, name.text, finished.text)) tl_rt_hand_over(finished.text);
}

bool tl_rt_make_spool_room(const TlDescriptor* folder, const char* own_name, uint64_t wanted_bytes,
                           uint64_t allowance_bytes) {
  const uint64_t limit_bytes = tl_rt_process.settings.remote.spool_limit_bytes;
  Listing listing;
  const bool is_listed = list_files(folder, &listing);
  Entry* const end = listing.entries == NULL ? NULL : listing.entries + listing.count;
  uint64_t fixed_bytes = wanted_bytes;
  uint64_t finished_bytes = 0;
  for (Entry* entry = listing.entries; entry != end; ++entry) {
    const bool is_own = strcmp(entry->name.text, own_name) == 0;
    if (entry->is_open && !is_own && !tl_rt_file_has_writer(folder, entry->name.text)) {
      tl_rt_finish_spool_name(folder, entry->name);
      *entry = (Entry){final_name(entry->name), entry->written_ns, entry->size_bytes, false};
    }
    if (entry->is_open) fixed_bytes += entry->size_bytes + (is_own ? 0 : allowance_bytes);
    if (!entry->is_open) finished_bytes += entry->size_bytes;
  }
  const uint64_t max_files =
      tl_rt_keeps_ring() ? tl_rt_process.settings.remote.ring.max_files : UINT64_MAX;
  const bool adds_file = wanted_bytes != 0 && *own_name == '\0';
  uint64_t file_count = listing.count + adds_file;
  for (Entry* entry = listing.entries;
       entry != end && fixed_bytes <= limit_bytes &&
       (fixed_bytes + finished_bytes > limit_bytes || file_count > max_files);
       ++entry) {
    if (entry->is_open || !tl_rt_remove_file(folder, entry->name.text)) continue;
    finished_bytes -= entry->size_bytes;
    --file_count;
  }
  free(listing.entries);
  return is_listed && fixed_bytes + finished_bytes <= limit_bytes;
}

void tl_rt_hand_over_spool_folder(const TlDescriptor* folder) {
  Listing listing;
  list_files(folder, &listing);
  for (size_t index = 0; index < listing.count; ++index) {
    if (!listing.entries[index].is_open) tl_rt_hand_over(listing.entries[index].name.text);
  }
  free(listing.entries);
}
