// The owner's functions that write events. owner.h describes them.

#pragma once

#include "runtime/owner.h"

uint32_t tl_rt_begin(tl_impl_cursor* cursor, uint32_t site, va_list* arguments);
void tl_rt_end(tl_impl_cursor* cursor, uint32_t level);
void tl_rt_unwind(tl_impl_cursor* cursor, uint32_t depth);
void tl_rt_message(tl_impl_cursor* cursor, uint32_t site, uint32_t severity, va_list* arguments);
void tl_rt_frame(tl_impl_cursor* cursor, uint32_t set, uint32_t edge, int64_t time_ns);
void tl_rt_record(tl_impl_cursor* cursor, uint32_t type, const void* payload, uint32_t words);
void tl_rt_name_thread(tl_impl_cursor* cursor, uint32_t name);
void tl_rt_set_paused(tl_impl_cursor* cursor, bool paused);
