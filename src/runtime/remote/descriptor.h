// A descriptor that the program may close behind the runtime's back, and open again as its own.

#pragma once

#include <stdbool.h>
#include <stdint.h>

// All zeros is none.
typedef struct TlDescriptor {
  int fd;
  uint64_t device;
  uint64_t inode;
} TlDescriptor;

// Takes the result of open() or socket(). Returns false, with errno set, if that failed.
bool tl_rt_keep_descriptor(TlDescriptor* descriptor, int fd);
// Whether there is one, and it still is what it was.
bool tl_rt_descriptor_is_ours(const TlDescriptor* descriptor);
void tl_rt_close_descriptor(TlDescriptor* descriptor);
