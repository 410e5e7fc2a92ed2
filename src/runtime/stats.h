// Counters and their kin. A change is an atomic operation on the stat's definition; the thread that
// ends a frame writes the values. owner.h describes the first four.

#pragma once

#include "runtime/module/owner.h"

void tl_rt_change_stat(uint32_t stat, tl_stat_change change, tl_impl_number value);
void tl_rt_add_call(uint32_t stat, uint64_t start_ticks);
size_t tl_rt_read_stats(const char* group_name, tl_stat_row* rows, size_t capacity);
void tl_rt_follow_frames(uint32_t set);

// Before each mark of any frame set. Returns false if a value was left out.
bool tl_rt_tell_stats(tl_impl_cursor* cursor, const TlFrameRecord* mark);

// A forked child has frames of its own, and the kept values that its parent had at the fork.
void tl_rt_save_stats_for_fork(void);
void tl_rt_inherit_stats(void);
