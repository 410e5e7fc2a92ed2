// The folder of spool files, which several processes may share. A file that is being written has
// its own suffix, and its writer holds a lock on it. Other files are never touched. The caller has
// locked the folder.

#pragma once

#include "runtime/platform/platform_io.h"

enum { kTlMaxSpoolNameBytes = 96 };

typedef struct TlSpoolName {
  char text[kTlMaxSpoolNameBytes];
} TlSpoolName;

// Gives a file that was being written its final name, and hands it over.
void tl_rt_finish_spool_name(const TlDescriptor* folder, TlSpoolName name);
// Finishes the files whose writers have died, and removes the oldest finished ones until
// `wanted_bytes` more fit under the cap. Each other writer may yet add `allowance_bytes`. Returns
// false if they do not fit.
bool tl_rt_make_spool_room(const TlDescriptor* folder, const char* own_name, uint64_t wanted_bytes,
                           uint64_t allowance_bytes);
// Hands over every finished file, the oldest first.
void tl_rt_hand_over_spool_folder(const TlDescriptor* folder);
