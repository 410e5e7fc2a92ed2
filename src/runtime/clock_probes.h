#pragma once

#include "runtime/api/api.h"
#include "wire/step_records.h"

// Does nothing without a recorder. A pause leaves it in.
static inline void tl_rt_record_clock_probe(const TlClockProbeRecord* probe) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  caller.owner->record_always(caller.cursor, kTlRecordClockProbe, probe, sizeof *probe / 8);
}
