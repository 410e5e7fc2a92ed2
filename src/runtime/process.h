// The state that only the owner has: one for the whole process.

#pragma once

#include "runtime/module/owner.h"
#include "runtime/platform/platform.h"
#include "runtime/transport/transport.h"

typedef struct TlProcess {
  uint32_t* gate;
  TlSegment segment;
  TlClockKind clock;
  TlSettings settings;
  uint64_t threads_seen;
  uint64_t untold_drop_runs;  // Runs of drops that still await their record.
  // For a process that recorders attach to.
  uint32_t recording;  // Counts them.
  int64_t recording_start_ns;
  bool has_door;  // A forked child has none until it allows attaching itself.
  bool wants_pause;
  bool must_restate;  // See late/restated.h.
} TlProcess;

extern TL_IMPL_HIDDEN TlProcess tl_rt_process;

// Makes this copy the owner, if a recorder answers or is on another machine, or a spool was asked
// for. Else returns null.
const TlOwner* tl_rt_start_process(void);
// The same for a call of start.h. Without options it allows attaching.
tl_start_result tl_rt_start_process_late(const tl_start_options* options);
// See TlOwner.
tl_impl_cursor* tl_rt_prepare(void);
tl_impl_cursor* tl_rt_prepare_lasting(void);
tl_start_result tl_rt_allow_attach_again(void);

static inline bool tl_rt_keeps_ring(void) {
  return tl_rt_process.settings.remote.ring.keep_ns != 0;
}

// Zones and frames may have begun before the recording did.
static inline bool tl_rt_starts_late(void) {
  return tl_rt_process.settings.is_attachable || tl_rt_process.settings.is_from_call;
}

static inline uint32_t tl_rt_open_gate(void) {
  return TL_IMPL_GATE_ON | (tl_rt_process.clock == kTlClockCounter ? 0 : kTlGateNoCounter);
}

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
