// The state that only the owner has: one for the whole process.

#pragma once

#include "runtime/owner.h"
#include "runtime/platform.h"
#include "runtime/transport.h"

typedef struct TlProcess {
  uint32_t* gate;
  TlSegment segment;
  TlClockKind clock;
  TlSettings settings;
  uint64_t threads_seen;
  uint64_t untold_drop_runs;  // Runs of drops that still await their record.
} TlProcess;

extern TL_IMPL_HIDDEN TlProcess tl_rt_process;

// Makes this copy the owner, if a recorder answers or is on another machine, or a spool was asked
// for. Else returns null.
const TlOwner* tl_rt_start_process(void);
// See TlOwner::prepare.
tl_impl_cursor* tl_rt_prepare(void);

static inline uint32_t tl_rt_gate(void) {
  return __atomic_load_n(tl_rt_process.gate, __ATOMIC_ACQUIRE);
}

static inline void tl_rt_switch_off(void) {
  __atomic_store_n(tl_rt_process.gate, TL_IMPL_GATE_OFF, __ATOMIC_RELEASE);
}

static inline TlTotals* tl_rt_totals(void) {
  return &tl_rt_process.segment.header->totals;
}

static inline uint64_t tl_rt_ticks(void) {
#ifdef TL_IMPL_HAS_COUNTER
  if (tl_rt_process.clock == kTlClockCounter) return tl_impl_read_counter();
#endif
  return (uint64_t)tl_rt_monotonic_ns();
}
