// Names this machine's monotonic clock, alike in programs and in the recorder.

#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Equal in the processes that share CLOCK_MONOTONIC, and new after a boot or a suspend. Never 0.
// The first call reads two files of /proc; later ones read two clocks.
uint64_t tl_machine_clock_identity(void);
// Names another clock of this machine, by a number that need not be unique elsewhere. Never 0.
uint64_t tl_other_clock_identity(uint64_t number);

#ifdef __cplusplus
}
#endif
