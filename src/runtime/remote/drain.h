// Turns what the threads have written into the run's numbered packets, and follows the clock.

#pragma once

#include "runtime/transport/transport.h"

typedef struct TlDrained {
  uint64_t found_bytes;
  bool has_all;  // Else the outbox is full.
} TlDrained;

// Starts a run. Returns false if there is no memory.
bool tl_rt_start_drain(const TlSegment* segment, size_t batch_bytes);
TlDrained tl_rt_drain(void);
// Adds what only the end of the process tells. Returns false if the outbox is full; then call it
// again.
bool tl_rt_drain_end(void);
