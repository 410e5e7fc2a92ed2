#include "runtime/remote/spool_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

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
static bool add_entry(Listing* listing, int folder_fd, const char* name) {
  Entry entry = {.is_open = ends_with(name, TL_OPEN_SPOOL_SUFFIX)};
  struct stat status;
  if ((!entry.is_open && !ends_with(name, TL_SPOOL_SUFFIX)) || strlen(name) >= sizeof entry.name ||
      fstatat(folder_fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode)) {
    return true;
  }
  memcpy(entry.name.text, name, strlen(name));
  entry.written_ns = (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
  entry.size_bytes = status.st_size < kLeastFileBytes ? kLeastFileBytes : (uint64_t)status.st_size;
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
static bool list_files(int folder_fd, Listing* listing) {
  *listing = (Listing){0};
  const int fd = openat(folder_fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0) return false;
  DIR* folder = fdopendir(fd);
  if (folder == NULL) {
    close(fd);
    return false;
  }
  bool is_whole = true;
  for (const struct dirent* entry; is_whole && (entry = readdir(folder)) != NULL;)
    is_whole = add_entry(listing, folder_fd, entry->d_name);
  closedir(folder);
  if (listing->count > 1) qsort(listing->entries, listing->count, sizeof(Entry), by_age);
  return is_whole;
}

static bool has_writer(int folder_fd, const char* name) {
  const int fd = openat(folder_fd, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (fd < 0) return true;
  const bool is_locked = flock(fd, LOCK_SH | LOCK_NB) != 0;
  close(fd);
  return is_locked;
}

static TlSpoolName final_name(TlSpoolName name) {
  name.text[strlen(name.text) - (sizeof TL_OPEN_SPOOL_SUFFIX - sizeof TL_SPOOL_SUFFIX)] = '\0';
  return name;
}

static void make_folders(const char* path) {
  char prefix[sizeof tl_rt_process.settings.remote.spool_folder];
  for (size_t at = 0; path[at] != '\0'; ++at) {
    prefix[at] = path[at];
    prefix[at + 1] = '\0';
    if (path[at + 1] == '/' || path[at + 1] == '\0') mkdir(prefix, 0777);
  }
}

bool tl_rt_lock_spool_folder(TlDescriptor* folder) {
  const char* path = tl_rt_process.settings.remote.spool_folder;
  const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
  if (!tl_rt_keep_descriptor(folder, open(path, flags))) {
    if (errno == ENOENT) make_folders(path);
    if (!tl_rt_keep_descriptor(folder, open(path, flags))) return false;
  }
  // A file system without locks serves one process at a time well enough.
  if (flock(folder->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
  tl_rt_close_descriptor(folder);
  errno = EWOULDBLOCK;
  return false;
}

void tl_rt_unlock_spool_folder(TlDescriptor* folder) {
  if (folder->fd == 0) return;
  flock(folder->fd, LOCK_UN);  // A child may have a copy of the descriptor.
  tl_rt_close_descriptor(folder);
}

void tl_rt_finish_spool_name(int folder_fd, TlSpoolName name) {
  const TlSpoolName finished = final_name(name);
  if (renameat(folder_fd, name.text, folder_fd, finished.text) == 0) tl_rt_hand_over(finished.text);
}

bool tl_rt_make_spool_room(int folder_fd, const char* own_name, uint64_t wanted_bytes,
                           uint64_t allowance_bytes) {
  const uint64_t limit_bytes = tl_rt_process.settings.remote.spool_limit_bytes;
  Listing listing;
  const bool is_listed = list_files(folder_fd, &listing);
  Entry* const end = listing.entries == NULL ? NULL : listing.entries + listing.count;
  uint64_t fixed_bytes = wanted_bytes;
  uint64_t finished_bytes = 0;
  for (Entry* entry = listing.entries; entry != end; ++entry) {
    const bool is_own = strcmp(entry->name.text, own_name) == 0;
    if (entry->is_open && !is_own && !has_writer(folder_fd, entry->name.text)) {
      tl_rt_finish_spool_name(folder_fd, entry->name);
      *entry = (Entry){final_name(entry->name), entry->written_ns, entry->size_bytes, false};
    }
    if (entry->is_open) fixed_bytes += entry->size_bytes + (is_own ? 0 : allowance_bytes);
    if (!entry->is_open) finished_bytes += entry->size_bytes;
  }
  for (Entry* entry = listing.entries;
       entry != end && fixed_bytes <= limit_bytes && fixed_bytes + finished_bytes > limit_bytes;
       ++entry) {
    if (!entry->is_open && (unlinkat(folder_fd, entry->name.text, 0) == 0 || errno == ENOENT))
      finished_bytes -= entry->size_bytes;
  }
  free(listing.entries);
  return is_listed && fixed_bytes + finished_bytes <= limit_bytes;
}

void tl_rt_hand_over_spool_folder(int folder_fd) {
  Listing listing;
  list_files(folder_fd, &listing);
  for (size_t index = 0; index < listing.count; ++index) {
    if (!listing.entries[index].is_open) tl_rt_hand_over(listing.entries[index].name.text);
  }
  free(listing.entries);
}
