// Names this machine's monotonic clock, alike in programs and in the recorder.

#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Equal in the processes that share that clock, and new after a boot or a suspend. Never 0.
// The first call asks the system for the boot's name; later ones read two clocks.
uint64_t tl_machine_clock_identity(void);
// Names another clock of this machine, by a number that need not be unique elsewhere. Never 0.
uint64_t tl_other_clock_identity(uint64_t number);
// The time that the machine has spent suspended. It changes only with a suspend.
int64_t tl_machine_asleep_ns(void);

#ifdef __cplusplus
}
#endif
