// A present ends a frame, and the transactions of the input events since the one before.

#pragma once

#include "preload/core/call.h"

GROUP(AutoFrames, "Auto frames");

typedef struct Present {
  Call call;
  const char* frame_set;  // Null if it is not recorded.
  uint64_t inputs_end;
} Present;

void begin_present(Present* present, const char* frame_set);
void end_present(Present* present);
// One inside another, as when SDL calls EGL, counts once.
#define PRESENT(frame_set)              \
  Present present CLEANUP(end_present); \
  begin_present(&present, frame_set)

// Starts a transaction, and lends it to the thread. The name is a literal. An event of a stream,
// such as a motion, starts none while an earlier one of that name awaits its present.
void begin_input(const char* name, int64_t input_ns, bool is_of_stream);
// The program went to sleep without showing anything for them.
void abandon_inputs(void);
