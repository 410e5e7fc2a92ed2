// A thread that was named before there was an owner has its name in that module's storage.

#pragma once

#include "runtime/module/owner.h"

// See TlOwner::set_thread_namer.
void tl_rt_set_thread_namer(TlThreadNamer namer, bool is_there);
// The calling thread's name as a definition, or 0.
uint32_t tl_rt_ask_thread_namers(void);
