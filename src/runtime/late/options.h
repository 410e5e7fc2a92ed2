#pragma once

#include "runtime/settings.h"
#include "tickline/start.h"

// Returns what is wrong with them, or null.
const char* tl_rt_take_options(const tl_start_options* given, TlSettings* settings);
