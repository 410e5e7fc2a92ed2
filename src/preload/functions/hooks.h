// What -finstrument-functions calls.

#pragma once

#include <stdint.h>

// The functions that a jump to this stack pointer leaves become unfinished zones.
void abandon_functions_below(uintptr_t stack_pointer);
