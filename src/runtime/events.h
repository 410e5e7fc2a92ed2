// The owner's functions that write events. owner.h describes them.

#pragma once

#include "runtime/module/owner.h"

uint32_t tl_rt_begin(tl_impl_cursor* cursor, uint32_t site, va_list* arguments);
void tl_rt_end(tl_impl_cursor* cursor, uint32_t level);
void tl_rt_unwind(tl_impl_cursor* cursor, uint32_t depth);
uint32_t tl_rt_begin_filtered(tl_impl_cursor* cursor, uint32_t site, int64_t min_ns);
void tl_rt_formatted(tl_impl_cursor* cursor, uint32_t type, TlFormattedRecord record,
                     va_list* arguments);
void tl_rt_record_always(tl_impl_cursor* cursor, uint32_t type, const void* payload,
                         uint32_t words);
void tl_rt_frame(tl_impl_cursor* cursor, uint32_t set, uint32_t edge, int64_t time_ns);
void tl_rt_record(tl_impl_cursor* cursor, uint32_t type, const void* payload, uint32_t words);
void tl_rt_name_thread(tl_impl_cursor* cursor, uint32_t name);
void tl_rt_set_paused(tl_impl_cursor* cursor, bool paused);
bool tl_rt_record_parts(tl_impl_cursor* cursor, uint32_t type, const TlPart* parts, size_t count,
                        bool even_if_paused);
void tl_rt_switch_stack(tl_impl_cursor* cursor, tl_impl_stack* from, const tl_impl_stack* to);

// As tl_rt_record. Returns false if the record was left out.
bool tl_rt_try_record(tl_impl_cursor* cursor, uint32_t type, const void* payload, uint32_t words);
