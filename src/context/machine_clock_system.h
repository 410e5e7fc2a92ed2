// What machine_clock.c needs from each system. Both leave the thread's error numbers alone.

#pragma once

#include <stddef.h>
#include <stdint.h>

enum { kTlBootNameBytes = 256 };

// Writes bytes that only the processes of this boot of this machine have, and returns their number.
// If the system does not tell, they are this process's alone.
size_t tl_machine_read_boot_name(unsigned char name[kTlBootNameBytes]);
// Never more than the truth: of two clocks, the one that is subtracted is read later.
int64_t tl_machine_least_asleep_ns(void);
