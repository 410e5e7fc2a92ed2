#include "preload/files/descriptors.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "preload/http/server.h"

enum { kPerPage = 256, kPages = 4096 };

static Descriptor* pages[kPages];

static Descriptor* find_entry(int fd) {
  if (fd < 0 || fd >= kPages * kPerPage) return NULL;
  Descriptor* page = __atomic_load_n(&pages[fd / kPerPage], __ATOMIC_ACQUIRE);
  return page != NULL ? &page[fd % kPerPage] : NULL;
}

static Descriptor* add_entry(int fd) {
  if (fd < 0 || fd >= kPages * kPerPage) return NULL;
  const size_t bytes = kPerPage * sizeof(Descriptor);
  Descriptor* page = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Descriptor* none = NULL;
  if (page != MAP_FAILED && !__atomic_compare_exchange_n(&pages[fd / kPerPage], &none, page, false,
                                                         __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    munmap(page, bytes);
  }
  return find_entry(fd);
}

// Not inlined, because its buffer is much for a small stack.
__attribute__((noinline)) static void keep_end_of_path(const char* link, Descriptor* entry) {
  static const char kEllipsis[] = "…";
  char path[PATH_MAX];
  const ssize_t bytes = readlink(link, path, sizeof path);
  if (bytes < (ssize_t)sizeof entry->path) return;
  const char* tail = path + bytes - (sizeof entry->path - sizeof kEllipsis);
  while (tail != path + bytes && (*tail & 0xc0) == 0x80) ++tail;
  char* const rest = mempcpy(entry->path, kEllipsis, sizeof kEllipsis - 1);
  *(char*)mempcpy(rest, tail, (size_t)(path + bytes - tail)) = '\0';
}

// Without snprintf, which a signal handler may not call.
static void read_path(int fd, Descriptor* entry) {
  static const char kFolder[] = "/proc/self/fd/";
  char buffer[sizeof kFolder + 10];
  char* link = buffer + sizeof buffer;
  *--link = '\0';
  do {
    *--link = (char)('0' + fd % 10);
  } while ((fd /= 10) != 0);
  link = memcpy(link - (sizeof kFolder - 1), kFolder, sizeof kFolder - 1);
  const ssize_t bytes = readlink(link, entry->path, sizeof entry->path - 1);
  entry->path[bytes > 0 ? bytes : 0] = '\0';
  if (bytes == sizeof entry->path - 1) keep_end_of_path(link, entry);
}

static void forget(Descriptor* entry) {
  if (entry->kind == kHttpSocket && !end_connection(entry->connection)) return;
  entry->kind = kUnchecked;
}

static Descriptor* check(int fd, Descriptor* entry, int64_t now_ns) {
  struct stat status;
  if (fstat(fd, &status) != 0 || (entry == NULL && (entry = add_entry(fd)) == NULL)) return NULL;
  entry->checked_ns = now_ns;
  if (entry->kind != kUnchecked && entry->inode == status.st_ino && entry->device == status.st_dev)
    return entry;
  forget(entry);
  entry->inode = status.st_ino;
  entry->device = status.st_dev;
  const bool is_file =
      S_ISREG(status.st_mode) || S_ISBLK(status.st_mode) || S_ISDIR(status.st_mode);
  if (is_file) read_path(fd, entry);
  entry->kind = is_file ? kFile : S_ISSOCK(status.st_mode) ? kNewSocket : kOtherDescriptor;
  return entry;
}

Descriptor* describe(int fd) {
  if (fd < 0) return NULL;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  const int64_t now_ns = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
  Descriptor* entry = find_entry(fd);
  if (entry != NULL && entry->kind != kUnchecked && entry->checked_ns == now_ns) return entry;
  const int saved_errno = errno;
  entry = check(fd, entry, now_ns);
  errno = saved_errno;
  return entry;
}

void forget_descriptor(int fd) {
  Descriptor* entry = find_entry(fd);
  if (entry != NULL) forget(entry);
}
