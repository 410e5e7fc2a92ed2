// One object for the whole process, whichever copies of the library it holds, with or without a
// recorder.

#pragma once

typedef enum TlProcessWideSlot {
  kTlSlotTracking = 0,
  kTlSlotHttp = 1,
  kTlSlotDeadlines = 2,
  kTlSlotLink = 4,
  kTlSlotStarter = 8,
  kTlSlotSleeper = 9,        // Each copy has its own: see module.h.
  kTlProcessWideSlots = 16,  // Frozen. The rest are spare.
} TlProcessWideSlot;

// Returns the first object that any copy offered for the slot; that copy stays loaded. Null offers
// nothing. Until there is an object a call takes the loader's lock; after that it is one load.
//
// The object must be ready for use. The copies may be of different versions, so it should start
// with its size and only ever grow.
void* tl_rt_process_wide(TlProcessWideSlot slot, void* mine);
