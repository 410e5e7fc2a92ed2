#include "runtime/late/restated.h"

#include <string.h>

#include "runtime/definitions.h"
#include "runtime/events.h"
#include "runtime/process.h"
#include "runtime/triggers.h"

enum { kMaxEntries = 256 };

// An entry is claimed by its key, and counts once it is ready.
typedef struct Entry {
  uint64_t key;  // The record's type, and above it its definition.
  uint64_t instance;
  int64_t value;
  bool is_ready;
} Entry;

static Entry entries[kMaxEntries];
static bool child_lacks_budgets;

static void keep(uint32_t type, uint32_t definition, uint64_t instance, int64_t value) {
  const uint64_t key = (uint64_t)definition << 32 | type;
  bool is_kept = false;
  for (Entry* entry = entries; entry != entries + kMaxEntries; ++entry) {
    uint64_t found = __atomic_load_n(&entry->key, __ATOMIC_RELAXED);
    if (found == 0 && is_kept) return;
    if (found == 0 && __atomic_compare_exchange_n(&entry->key, &found, key, false, __ATOMIC_RELAXED,
                                                  __ATOMIC_RELAXED)) {
      entry->instance = instance;
      entry->value = value;
      __atomic_store_n(&entry->is_ready, true, __ATOMIC_RELEASE);
      return;
    }
    // Two threads that set one thing for the first time at once may have made an entry each.
    if (found == key && __atomic_load_n(&entry->is_ready, __ATOMIC_ACQUIRE) &&
        entry->instance == instance) {
      __atomic_store_n(&entry->value, value, __ATOMIC_RELAXED);
      is_kept = true;
    }
  }
}

void tl_rt_keep_for_restating(uint32_t type, const void* payload) {
  if (type != kTlRecordFrameBudget && !tl_rt_starts_late()) return;
  if (type == kTlRecordFrameBudget || type == kTlRecordLockFilter) {
    const TlLimitRecord* limit = payload;
    keep(type, limit->definition, 0, limit->duration_ns);
  } else if (type == kTlRecordLoop) {
    // Each place in the code has a site of its own, but they share the loop of their name.
    const TlLoopRecord* loop = payload;
    if (loop->step == TL_IMPL_LOOP_STATE && loop->value != TL_LOOP_OFF)
      keep(type, tl_rt_site_of_name(loop->site), loop->instance, loop->value);
  }
}

void tl_rt_ask_to_restate(void) {
  __atomic_store_n(&tl_rt_process.must_restate, true, __ATOMIC_RELAXED);
}

void tl_rt_restate_before_next_event(tl_impl_cursor* cursor) {
  tl_rt_ask_to_restate();
  cursor->limit_words = 0;
}

static void write_again(TlThread* thread, uint32_t type, const void* payload, uint32_t words) {
  uint64_t* target =
      tl_rt_reserve(thread, tl_wire_record_header(type, words), words, kTlNotAnEvent);
  if (target == NULL) return tl_rt_ask_to_restate();
  memcpy(target, payload, (size_t)words * 8);
  tl_rt_commit(thread, words);
}

static void restate_hold(TlThread* thread) {
  TlTriggerRecord record = {
      .kind = kTlTriggerHold,
      .time_ns = __atomic_load_n(&tl_rt_process.recording_start_ns, __ATOMIC_RELAXED)};
  write_again(thread, kTlRecordTrigger, &record, sizeof record / 8);
  // Another thread's release may have come just before that.
  record = (TlTriggerRecord){.kind = kTlTriggerRelease, .time_ns = kTlTimeOfWord};
  if (!tl_rt_triggers_are_held()) write_again(thread, kTlRecordTrigger, &record, sizeof record / 8);
}

void tl_rt_restate(TlThread* thread) {
  if (tl_rt_gate() == TL_IMPL_GATE_OFF ||
      !__atomic_exchange_n(&tl_rt_process.must_restate, false, __ATOMIC_RELAXED))
    return;
  if (!tl_rt_keeps_ring()) {
    if (tl_rt_triggers_are_held()) restate_hold(thread);
    if (!tl_rt_process.settings.is_attachable) return;
  }
  for (const Entry* entry = entries; entry != entries + kMaxEntries; ++entry) {
    const uint64_t key = __atomic_load_n(&entry->key, __ATOMIC_RELAXED);
    if (key == 0) return;
    if (!__atomic_load_n(&entry->is_ready, __ATOMIC_ACQUIRE)) continue;
    const uint32_t type = (uint32_t)key;
    const uint32_t definition = (uint32_t)(key >> 32);
    const int64_t value = __atomic_load_n(&entry->value, __ATOMIC_RELAXED);
    if (type != kTlRecordLoop) {
      const TlLimitRecord limit = {.definition = definition, .duration_ns = value};
      write_again(thread, type, &limit, sizeof limit / 8);
    } else if (value == TL_LOOP_OFFLINE) {
      const TlLoopRecord loop = {
          definition, TL_IMPL_LOOP_STATE, entry->instance, kTlTimeOfWord, value, 0};
      write_again(thread, type, &loop, sizeof loop / 8);
    }
  }
}

void tl_rt_restate_for_child(void) {
  if (tl_rt_keeps_ring()) return;  // It restates all as it starts.
  __atomic_store_n(&child_lacks_budgets, true, __ATOMIC_RELAXED);
  __atomic_store_n(&tl_rt_process.recording_start_ns, tl_rt_monotonic_ns(), __ATOMIC_RELAXED);
  if (tl_rt_triggers_are_held()) tl_rt_ask_to_restate();
}

void tl_rt_restate_budgets_in_child(tl_impl_cursor* cursor) {
  if (!__atomic_load_n(&child_lacks_budgets, __ATOMIC_RELAXED) ||
      !__atomic_exchange_n(&child_lacks_budgets, false, __ATOMIC_RELAXED))
    return;
  for (const Entry* entry = entries; entry != entries + kMaxEntries; ++entry) {
    if (!__atomic_load_n(&entry->is_ready, __ATOMIC_ACQUIRE)) continue;
    const uint64_t key = __atomic_load_n(&entry->key, __ATOMIC_RELAXED);
    if ((uint32_t)key != kTlRecordFrameBudget) continue;
    const TlLimitRecord limit = {.definition = (uint32_t)(key >> 32),
                                 .duration_ns = __atomic_load_n(&entry->value, __ATOMIC_RELAXED)};
    if (!tl_rt_record_parts(cursor, kTlRecordFrameBudget, &(TlPart){&limit, sizeof limit}, 1, true))
      __atomic_store_n(&child_lacks_budgets, true, __ATOMIC_RELAXED);
  }
}
