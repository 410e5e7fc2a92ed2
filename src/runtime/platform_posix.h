// Shared by the POSIX files behind platform_io.h.

#pragma once

#include "runtime/platform_io.h"

// Takes the result of open() or socket(). Returns false, with errno set, if that failed.
bool tl_rt_keep_descriptor(TlDescriptor* descriptor, int fd);

static inline int tl_rt_fd(const TlDescriptor* descriptor) {
  return (int)descriptor->number;
}
