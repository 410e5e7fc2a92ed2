#include "runtime/triggers.h"

#include "runtime/events.h"
#include "runtime/late/restated.h"
#include "runtime/process.h"
#include "runtime/ring/ring.h"

static uint32_t hold_count;

bool tl_rt_triggers_are_held(void) {
  return __atomic_load_n(&hold_count, __ATOMIC_RELAXED) != 0;
}

bool tl_rt_write_trigger(tl_impl_cursor* cursor, TlTriggerRecord record, const char* text) {
  record.text_bytes = 0;
  while (text != NULL && record.text_bytes < kTlMaxTriggerTextBytes &&
         text[record.text_bytes] != '\0') {
    ++record.text_bytes;
  }
  // A save needs the budgets, which the ring may have forgotten.
  if (tl_rt_keeps_ring()) tl_rt_restate_before_next_event(cursor);
  const TlPart parts[] = {{&record, sizeof record}, {text, record.text_bytes}};
  return tl_rt_record_parts(cursor, kTlRecordTrigger, parts, 2, true);
}

void tl_rt_trigger(tl_impl_cursor* cursor, const char* reason) {
  if (tl_rt_triggers_are_held()) return;
  const TlTriggerRecord record = {.kind = kTlTriggerCall, .time_ns = kTlTimeOfWord};
  if (!tl_rt_write_trigger(cursor, record, reason)) tl_rt_note_lost_trigger(kTlTriggerCall);
}

void tl_rt_hold_triggers(tl_impl_cursor* cursor, bool holds) {
  uint32_t before = __atomic_load_n(&hold_count, __ATOMIC_RELAXED);
  do {
    if (!holds && before == 0) return;
  } while (!__atomic_compare_exchange_n(&hold_count, &before, holds ? before + 1 : before - 1, true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  if (before != (holds ? 0 : 1)) return;
  const uint32_t kind = holds ? kTlTriggerHold : kTlTriggerRelease;
  tl_rt_write_trigger(cursor, (TlTriggerRecord){.kind = kind, .time_ns = kTlTimeOfWord}, NULL);
}
