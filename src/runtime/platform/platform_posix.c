#include "runtime/platform/platform_posix.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "runtime/platform/platform.h"

#ifdef __APPLE__
enum { kGiveBackAdvice = MADV_FREE };
#else
enum { kGiveBackAdvice = MADV_DONTNEED };
#endif

int64_t tl_rt_unix_ns(void) {
  return tl_rt_read_clock_ns(CLOCK_REALTIME);
}

uint64_t tl_rt_process_id(void) {
  return (uint64_t)getpid();
}

void tl_rt_unmap(void* memory, size_t bytes) {
  munmap(memory, bytes);
}

void tl_rt_give_back(void* memory, size_t bytes) {
  const uintptr_t page_bytes = (uintptr_t)getpagesize();
  const uintptr_t start = ((uintptr_t)memory + page_bytes - 1) / page_bytes * page_bytes;
  const uintptr_t end = ((uintptr_t)memory + bytes) / page_bytes * page_bytes;
  if (start < end) madvise((void*)start, end - start, kGiveBackAdvice);
}

bool tl_rt_full_path(const char* path, char* buffer, size_t capacity_bytes) {
  size_t used_bytes = 0;
  if (*path != '/') {
    if (getcwd(buffer, capacity_bytes) == NULL) return false;
    used_bytes = strlen(buffer);
    buffer[used_bytes++] = '/';
  }
  if (used_bytes + strlen(path) >= capacity_bytes) return false;
  memcpy(buffer + used_bytes, path, strlen(path) + 1);
  return true;
}

size_t tl_rt_read_host_name(char* buffer, size_t capacity_bytes) {
  struct utsname names;
  if (uname(&names) != 0) return 0;
  const size_t bytes = strnlen(names.nodename, capacity_bytes);
  memcpy(buffer, names.nodename, bytes);
  return bytes;
}
