#include "runtime/stats.h"

#include <string.h>

#include "runtime/definitions.h"
#include "runtime/events.h"
#include "runtime/groups.h"
#include "runtime/process.h"

enum { kTriesToReadTable = 4, kMaxLetterBytes = 4, kMaxInheritedStats = 1024 };

typedef struct SavedStat {
  uint32_t stat;
  TlStatValue value;
} SavedStat;

// The head of a list that only ever grows at the front.
static uint32_t last_used_stat;
static uint32_t followed_set;
static SavedStat stats_at_fork[kMaxInheritedStats];
static uint32_t saving_for_fork;

static TlStatState* state_of(uint32_t stat) {
  return (TlStatState*)(tl_rt_definition(stat) + 1);
}

static bool is_kept(uint32_t stat) {
  const uint32_t kind = tl_rt_definition(stat)->number;
  return kind == TL_KIND_ACCUMULATOR || kind == TL_KIND_MEMORY;
}

// Null if there was no room to define it.
static TlStatValue* use(uint32_t stat) {
  if (stat < kTlFirstDefinition) return NULL;
  TlStatState* state = state_of(stat);
  if (__atomic_load_n(&state->is_listed, __ATOMIC_RELAXED) != 0 ||
      __atomic_exchange_n(&state->is_listed, 1, __ATOMIC_RELAXED) != 0) {
    return &state->value;
  }
  state->group_state = (uintptr_t)tl_rt_group_switch(tl_rt_definition(stat)->group);
  uint32_t head = __atomic_load_n(&last_used_stat, __ATOMIC_RELAXED);
  do {
    state->next = head;
  } while (!__atomic_compare_exchange_n(&last_used_stat, &head, stat, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED));
  return &state->value;
}

static void add_real(double* total, double amount) {
  double before;
  double after;
  __atomic_load(total, &before, __ATOMIC_RELAXED);
  do {
    after = before + amount;
  } while (
      !__atomic_compare_exchange(total, &before, &after, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}

void tl_rt_change_stat(uint32_t stat, tl_stat_change change, tl_impl_number value) {
  TlStatValue* total = use(stat);
  if (total == NULL) return;
  if (value.is_real) __atomic_store_n(&total->is_real, 1, __ATOMIC_RELAXED);
  if (change == TL_CHANGE_SET) {
    double real = value.is_real ? value.as.real : 0;
    __atomic_store(&total->real, &real, __ATOMIC_RELAXED);
    __atomic_store_n(&total->integer, value.is_real ? 0 : value.as.integer, __ATOMIC_RELAXED);
    __atomic_store_n(&total->ticks, 0, __ATOMIC_RELAXED);
  } else if (value.is_real) {
    add_real(&total->real, change == TL_CHANGE_SUB ? -value.as.real : value.as.real);
  } else if (change == TL_CHANGE_SUB) {
    __atomic_fetch_sub(&total->integer, value.as.integer, __ATOMIC_RELAXED);
  } else {
    __atomic_fetch_add(&total->integer, value.as.integer, __ATOMIC_RELAXED);
  }
  if (tl_rt_definition(stat)->number == TL_KIND_TIME)
    __atomic_fetch_add(&total->calls, 1, __ATOMIC_RELAXED);
}

void tl_rt_add_call(uint32_t stat, uint64_t start_ticks) {
  const uint64_t end_ticks = tl_rt_ticks();
  TlStatValue* total = use(stat);
  if (total == NULL) return;
  // The counters of two cores may differ a little.
  if (end_ticks > start_ticks)
    __atomic_fetch_add(&total->ticks, end_ticks - start_ticks, __ATOMIC_RELAXED);
  __atomic_fetch_add(&total->calls, 1, __ATOMIC_RELAXED);
}

static TlStatValue peek(const TlStatValue* total) {
  TlStatValue value = {.integer = __atomic_load_n(&total->integer, __ATOMIC_RELAXED),
                       .ticks = __atomic_load_n(&total->ticks, __ATOMIC_RELAXED),
                       .calls = __atomic_load_n(&total->calls, __ATOMIC_RELAXED),
                       .is_real = __atomic_load_n(&total->is_real, __ATOMIC_RELAXED)};
  __atomic_load(&total->real, &value.real, __ATOMIC_RELAXED);
  return value;
}

// What is added meanwhile counts in this frame or in the next, and is never lost.
static TlStatValue take(TlStatValue* total) {
  TlStatValue value = peek(total);
  double zero = 0;
  if (value.integer != 0) value.integer = __atomic_exchange_n(&total->integer, 0, __ATOMIC_RELAXED);
  if (value.real != 0) __atomic_exchange(&total->real, &zero, &value.real, __ATOMIC_RELAXED);
  if (value.ticks != 0) value.ticks = __atomic_exchange_n(&total->ticks, 0, __ATOMIC_RELAXED);
  if (value.calls != 0) value.calls = __atomic_exchange_n(&total->calls, 0, __ATOMIC_RELAXED);
  return value;
}

static void clear_counters(void) {
  for (uint32_t stat = __atomic_load_n(&last_used_stat, __ATOMIC_ACQUIRE); stat != 0;
       stat = state_of(stat)->next) {
    if (!is_kept(stat)) take(&state_of(stat)->value);
  }
}

static bool tell(tl_impl_cursor* cursor, TlStatRecord record) {
  TlStatState* state = state_of(record.stat);
  if (is_kept(record.stat)) {
    const uint32_t* group_state = (const uint32_t*)(uintptr_t)state->group_state;
    if ((__atomic_load_n(group_state, __ATOMIC_RELAXED) & kTlGroupIsOn) == 0) return true;
    record.value = peek(&state->value);
  } else {
    record.value = take(&state->value);
    // One zero ends the step of its plot; the frames after it count as 0 anyway.
    const TlStatValue* value = &record.value;
    const bool is_zero =
        value->integer == 0 && value->real == 0 && value->ticks == 0 && value->calls == 0;
    const bool was_zero = __atomic_load_n(&state->was_zero, __ATOMIC_RELAXED) != 0;
    __atomic_store_n(&state->was_zero, is_zero, __ATOMIC_RELAXED);
    if (is_zero && was_zero) return true;
  }
  return tl_rt_try_record(cursor, kTlRecordStat, &record, sizeof record / 8);
}

void tl_rt_follow_frames(uint32_t set) {
  uint32_t none = 0;
  if (__atomic_load_n(&followed_set, __ATOMIC_RELAXED) == none) {
    __atomic_compare_exchange_n(&followed_set, &none, set, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
  }
}

bool tl_rt_tell_stats(tl_impl_cursor* cursor, const TlFrameRecord* mark) {
  tl_rt_follow_frames(mark->set);
  if (__atomic_load_n(&followed_set, __ATOMIC_RELAXED) != mark->set) return true;
  const bool is_boundary = mark->edge == kTlFrameBoundary;
  if (mark->edge == kTlFrameBegin || (is_boundary && mark->ordinal == 0)) {
    clear_counters();  // What came outside a frame belongs to none.
    return true;
  }
  bool told_all = true;
  for (uint32_t stat = __atomic_load_n(&last_used_stat, __ATOMIC_ACQUIRE); stat != 0;
       stat = state_of(stat)->next) {
    told_all &= tell(cursor, (TlStatRecord){stat, mark->set, mark->ordinal - is_boundary});
  }
  return told_all;
}

void tl_rt_save_stats_for_fork(void) {
  // Of two threads that fork at once, one saves for both.
  if (__atomic_exchange_n(&saving_for_fork, 1, __ATOMIC_ACQUIRE) != 0) return;
  uint32_t count = 0;
  for (uint32_t stat = __atomic_load_n(&last_used_stat, __ATOMIC_ACQUIRE);
       stat != 0 && count < kMaxInheritedStats; stat = state_of(stat)->next) {
    if (is_kept(stat)) stats_at_fork[count++] = (SavedStat){stat, peek(&state_of(stat)->value)};
  }
  __atomic_store_n(&saving_for_fork, 0, __ATOMIC_RELEASE);
}

void tl_rt_inherit_stats(void) {
  followed_set = last_used_stat = saving_for_fork = 0;
  for (uint32_t index = 0; index < kMaxInheritedStats && stats_at_fork[index].stat != 0; ++index)
    *use(stats_at_fork[index].stat) = stats_at_fork[index].value;
}

static bool is_in_group(const tl_stat_row* row, const TlDefinition* group) {
  // A name that was cut matches by its start.
  const size_t bytes = strnlen(row->group, sizeof row->group);
  const bool may_be_cut = bytes + kMaxLetterBytes >= sizeof row->group;
  return (may_be_cut ? bytes <= group->name_bytes : bytes == group->name_bytes) &&
         memcmp(row->group, tl_rt_definition_text(group), bytes) == 0;
}

static size_t copy_rows(const tl_stat_row* source, uint32_t source_count, const TlDefinition* group,
                        tl_stat_row* rows, size_t capacity) {
  size_t count = 0;
  for (uint32_t index = 0; index < source_count && index < kTlMaxStatRows && count < capacity;
       ++index) {
    if (group == NULL || is_in_group(&source[index], group)) rows[count++] = source[index];
  }
  return count;
}

size_t tl_rt_read_stats(const char* group_name, tl_stat_row* rows, size_t capacity) {
  const TlSegment* segment = &tl_rt_process.segment;
  __atomic_store_n(&segment->header->wants_stat_table, 1, __ATOMIC_RELAXED);
  const TlDefinition* group = tl_rt_definition(group_name ? tl_rt_find_group(group_name) : 0);
  if (group_name != NULL && group == NULL) return 0;
  const TlStatTable* table =
      (const TlStatTable*)((char*)segment->header + segment->layout.stat_table_offset);
  for (int tries = 0; tries < kTriesToReadTable; ++tries) {
    const uint64_t version = __atomic_load_n(&table->version, __ATOMIC_ACQUIRE);
    const size_t count =
        copy_rows(table->rows[version % 2], table->row_counts[version % 2], group, rows, capacity);
    // Unlike a load, this keeps the copy before it; unlike a fence, ThreadSanitizer accepts it.
    if (__atomic_fetch_add((uint64_t*)&table->version, 0, __ATOMIC_ACQ_REL) == version)
      return count;
  }
  return 0;
}
