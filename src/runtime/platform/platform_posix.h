// Shared by the POSIX files behind platform.h and platform_io.h.

#pragma once

#include <time.h>

#include "runtime/platform/platform_io.h"

static inline int64_t tl_rt_read_clock_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// Takes the result of open() or socket(). Returns false, with errno set, if that failed.
bool tl_rt_keep_descriptor(TlDescriptor* descriptor, int fd);

static inline int tl_rt_fd(const TlDescriptor* descriptor) {
  return (int)descriptor->number;
}
