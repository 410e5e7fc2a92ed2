// What call_stack.c needs from each system.

#pragma once

#include "runtime/api/api.h"

// Writes the thread's return addresses, the innermost first, and returns their number.
int tl_rt_walk_stack(void** addresses, int capacity);
// Leaves a frame alone if its address is in no module.
void tl_rt_place_frames(TlCaller caller, void* const* addresses, uint32_t count,
                        TlStackFrame* frames);
