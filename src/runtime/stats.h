// Counters and their kin. A change is an atomic operation on the stat's definition, so it cannot be
// dropped; the thread that ends a frame writes the values. owner.h describes the first three.

#pragma once

#include "runtime/owner.h"

void tl_rt_change_stat(uint32_t stat, tl_stat_change change, tl_impl_number value);
void tl_rt_add_call(uint32_t stat, uint64_t start_ticks);
size_t tl_rt_read_stats(const char* group, tl_stat_row* rows, size_t capacity);

// Before each mark of any frame set.
void tl_rt_tell_stats(tl_impl_cursor* cursor, const TlFrameRecord* mark);
// In a forked child, which has frames of its own.
void tl_rt_restart_stats(void);
