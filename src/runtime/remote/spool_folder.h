// The folder of spool files, which several processes may share. A file that is being written has
// its own suffix, and its writer holds a lock on it. Other files are never touched.

#pragma once

#include <stddef.h>

#include "runtime/remote/descriptor.h"

enum { kTlMaxSpoolNameBytes = 96 };

typedef struct TlSpoolName {
  char text[kTlMaxSpoolNameBytes];
} TlSpoolName;

// Makes the folder if need be, and keeps other processes from changing it. Returns false with
// errno set: EWOULDBLOCK if another has it.
bool tl_rt_lock_spool_folder(TlDescriptor* folder);
void tl_rt_unlock_spool_folder(TlDescriptor* folder);

// Gives a file that was being written its final name, and hands it over.
void tl_rt_finish_spool_name(int folder_fd, TlSpoolName name);
// Finishes the files whose writers have died, and removes the oldest finished ones until
// `wanted_bytes` more fit under the cap. Each other writer may yet add `allowance_bytes`. Returns
// false if they do not fit.
bool tl_rt_make_spool_room(int folder_fd, const char* own_name, uint64_t wanted_bytes,
                           uint64_t allowance_bytes);
// Hands over every finished file, the oldest first.
void tl_rt_hand_over_spool_folder(int folder_fd);
