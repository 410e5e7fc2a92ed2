// Switches a process on for a recorder that has attached, and off again.

#pragma once

#include <stdbool.h>
#include <stdint.h>

// Returns the first serial number that a thread can have in this recording.
uint64_t tl_rt_begin_attached_recording(bool lossless, const char* group_rules);
// The recorder must be done with the segment.
void tl_rt_end_attached_recording(void);
