// The owner's functions for triggers. owner.h describes them.

#pragma once

#include "runtime/module/owner.h"
#include "wire/trigger_records.h"

void tl_rt_trigger(tl_impl_cursor* cursor, const char* reason);
void tl_rt_hold_triggers(tl_impl_cursor* cursor, bool holds);

bool tl_rt_triggers_are_held(void);
// Fills in `text_bytes`, and writes it even during a pause. Returns false if it was left out.
bool tl_rt_write_trigger(tl_impl_cursor* cursor, TlTriggerRecord record, const char* text);
