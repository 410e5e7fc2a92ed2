// What platform_clock.c needs from each system.

#pragma once

#include <stdbool.h>
#include <stdint.h>

// The hooks of tickline/remote.h. Each is null unless the program defines it.
typedef struct TlOwnClock {
  int64_t (*ns)(void);
  uint64_t (*identity)(void);
} TlOwnClock;

TlOwnClock tl_rt_find_own_clock(void);
// The clock that tl_machine_clock_identity() names.
int64_t tl_rt_default_clock_ns(void);

// For the systems' files: whether this is an x86-64 whose TSC runs at one rate.
bool tl_rt_has_invariant_tsc(void);
