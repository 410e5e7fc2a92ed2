#include "runtime/events.h"

#include <string.h>

#include "runtime/arguments.h"
#include "runtime/definitions.h"
#include "runtime/late/restated.h"
#include "runtime/parts.h"
#include "runtime/process.h"
#include "runtime/quick_record.h"
#include "runtime/stats.h"
#include "runtime/thread.h"

// The level of a zone whose begin was dropped in a signal handler. It never entered the depth.
static const uint32_t kUnplacedLevel = INT32_MAX;

static TlThread* thread_of(tl_impl_cursor* cursor) {
  return (TlThread*)cursor;
}

static void count_unmatched_end(void) {
  if (!tl_rt_starts_late())
    __atomic_fetch_add(&tl_rt_totals()->unmatched_ends, 1, __ATOMIC_RELAXED);
}

static inline uint64_t* reserve_quickly(tl_impl_cursor* cursor, uint32_t type, uint32_t words) {
  return tl_rt_gate() == TL_IMPL_GATE_ON ? tl_rt_reserve_quickly(cursor, type, words) : NULL;
}

// Returns false if it was left out.
static bool write_record(TlThread* thread, uint32_t type, const void* payload, uint32_t words,
                         uint32_t options) {
  uint64_t* target = reserve_quickly(&thread->cursor, type, words);
  if (target != NULL) {
    tl_rt_copy_words(payload, words, target);
    return tl_rt_finish_quickly(&thread->cursor, words);
  }
  if (!tl_rt_acquire(thread, options)) return false;
  target = tl_rt_reserve(thread, tl_wire_record_header(type, words), words, options);
  if (target != NULL) {
    memcpy(target, payload, (size_t)words * 8);
    tl_rt_commit(thread, words);
  }
  tl_rt_release(thread);
  return target != NULL;
}

// Reserves and fills a record. Returns the words of its payload, or 0 if it is left out. It is not
// inlined because its large frame would spoil the comparison of stack pointers in tl_rt_acquire.
__attribute__((noinline)) static uint32_t fill_formatted(TlThread* thread, uint32_t type,
                                                         TlFormattedRecord record, va_list* list,
                                                         uint32_t options) {
  const TlDefinition* format = tl_rt_definition(record.site);
  TlArguments arguments;
  tl_rt_fetch_arguments(format != NULL ? (const TlArgumentPlan*)(format + 1) : NULL,
                        format != NULL ? format->argument_count : 0, list, &arguments);
  const uint32_t words = 1 + arguments.total_words;
  uint64_t* target = tl_rt_reserve(thread, tl_wire_record_header(type, words), words, options);
  if (target == NULL) return 0;
  memcpy(target, &record, sizeof record);
  tl_rt_write_arguments(&arguments, target + 1);
  return words;
}

static void finish_zone_event(TlThread* thread, bool is_reserved, uint32_t payload_words,
                              uint32_t depth) {
  if (is_reserved) {
    thread->cursor.depth = depth;
    tl_rt_commit(thread, payload_words);
  } else {
    tl_rt_skip_to_depth(thread, depth);
  }
}

uint32_t tl_rt_begin(tl_impl_cursor* cursor, uint32_t site, va_list* arguments) {
  TlThread* thread = thread_of(cursor);
  if (!tl_rt_acquire(thread, 0)) return kUnplacedLevel;
  const uint32_t level = cursor->depth + 1;
  if (arguments == NULL) {
    const uint32_t header = site << kTlClassBits | kTlClassBegin;
    finish_zone_event(thread, tl_rt_reserve(thread, header, 0, kTlStampAfterWaiting), 0, level);
  } else {
    const uint32_t words =
        fill_formatted(thread, kTlRecordLabelledBegin, (TlFormattedRecord){site, 0}, arguments,
                       kTlStampAfterWaiting);
    finish_zone_event(thread, words != 0, words, level);
  }
  tl_rt_release(thread);
  return level;
}

uint32_t tl_rt_begin_filtered(tl_impl_cursor* cursor, uint32_t site, int64_t min_ns) {
  TlThread* thread = thread_of(cursor);
  if (!tl_rt_acquire(thread, 0)) return kUnplacedLevel;
  const uint32_t level = cursor->depth + 1;
  const TlLimitRecord record = {.definition = site, .duration_ns = min_ns};
  const uint32_t words = sizeof record / 8;
  uint64_t* target = tl_rt_reserve(thread, tl_wire_record_header(kTlRecordFilteredBegin, words),
                                   words, kTlStampAfterWaiting);
  if (target != NULL) memcpy(target, &record, sizeof record);
  finish_zone_event(thread, target != NULL, words, level);
  tl_rt_release(thread);
  return level;
}

void tl_rt_end(tl_impl_cursor* cursor, uint32_t level) {
  TlThread* thread = thread_of(cursor);
  if (!tl_rt_acquire(thread, 0)) return;
  if (level == 0) level = cursor->depth;
  if (level == 0 || level > cursor->depth) {
    count_unmatched_end();
  } else {
    const uint32_t header = level << kTlClassBits | kTlClassEnd;
    finish_zone_event(thread, tl_rt_reserve(thread, header, 0, 0), 0, level - 1);
  }
  tl_rt_release(thread);
}

void tl_rt_unwind(tl_impl_cursor* cursor, uint32_t depth) {
  TlThread* thread = thread_of(cursor);
  if (!tl_rt_acquire(thread, kTlNotAnEvent)) return;
  if (depth < cursor->depth) {
    tl_rt_skip_to_depth(thread, depth);
    tl_rt_flush(thread);
  }
  tl_rt_release(thread);
}

void tl_rt_formatted(tl_impl_cursor* cursor, uint32_t type, TlFormattedRecord record,
                     va_list* arguments) {
  TlThread* thread = thread_of(cursor);
  if (!tl_rt_acquire(thread, 0)) return;
  const uint32_t words = fill_formatted(thread, type, record, arguments, 0);
  if (words != 0) tl_rt_commit(thread, words);
  tl_rt_release(thread);
}

void tl_rt_frame(tl_impl_cursor* cursor, uint32_t set, uint32_t edge, int64_t time_ns) {
  tl_rt_restate_budgets_in_child(cursor);
  TlFrameRecord record = {.set = set, .edge = edge, .time_ns = time_ns};
  TlDefinition* definition = tl_rt_definition(set);
  if (definition != NULL && edge != kTlFrameEnd) {
    record.ordinal = __atomic_fetch_add(&definition->frames_begun, 1, __ATOMIC_RELAXED);
  } else if (definition != NULL) {
    const uint64_t begun = __atomic_load_n(&definition->frames_begun, __ATOMIC_RELAXED);
    if (begun == 0) {
      count_unmatched_end();
      return;
    }
    record.ordinal = begun - 1;
  }
  if (definition != NULL && !tl_rt_tell_stats(cursor, &record)) {
    // A frame without its values would show them as 0, so it is lost with them.
    tl_rt_drop_after_another(thread_of(cursor));
    return;
  }
  write_record(thread_of(cursor), kTlRecordFrame, &record, sizeof record / 8, 0);
}

void tl_rt_record(tl_impl_cursor* cursor, uint32_t type, const void* payload, uint32_t words) {
  write_record(thread_of(cursor), type, payload, words, 0);
}

bool tl_rt_try_record(tl_impl_cursor* cursor, uint32_t type, const void* payload, uint32_t words) {
  return write_record(thread_of(cursor), type, payload, words, 0);
}

void tl_rt_record_always(tl_impl_cursor* cursor, uint32_t type, const void* payload,
                         uint32_t words) {
  tl_rt_keep_for_restating(type, payload);
  write_record(thread_of(cursor), type, payload, words, kTlEvenIfPaused);
}

bool tl_rt_record_parts(tl_impl_cursor* cursor, uint32_t type, const TlPart* parts, size_t count,
                        bool even_if_paused) {
  TlThread* thread = thread_of(cursor);
  const uint32_t options = even_if_paused ? kTlEvenIfPaused : 0;
  uint32_t words = 0;
  for (size_t index = 0; index < count; ++index) words += tl_wire_words(parts[index].bytes);
  uint64_t* target = reserve_quickly(cursor, type, words);
  if (target != NULL) {
    tl_rt_copy_parts(parts, count, target);
    return tl_rt_finish_quickly(cursor, words);
  }
  if (!tl_rt_acquire(thread, options)) return false;
  target = tl_rt_reserve(thread, tl_wire_record_header(type, words), words, options);
  if (target != NULL) {
    tl_rt_copy_parts(parts, count, target);
    tl_rt_commit(thread, words);
  }
  tl_rt_release(thread);
  return target != NULL;
}

// It writes nothing, so it cannot be lost: the next event tells the recorder.
void tl_rt_switch_stack(tl_impl_cursor* cursor, tl_impl_stack* from, const tl_impl_stack* to) {
  TlThread* thread = thread_of(cursor);
  if (!tl_rt_acquire(thread, kTlNotAnEvent)) return;
  tl_rt_change_stack(thread, from, to);
  tl_rt_release(thread);
}

// If the record is lost, the thread's next chunk carries the name.
void tl_rt_name_thread(tl_impl_cursor* cursor, uint32_t name) {
  TlThread* thread = thread_of(cursor);
  if (thread->name == name && thread->chunk != NULL) return;
  thread->name = name;
  const TlThreadNameRecord record = {.name = name};
  write_record(thread, kTlRecordThreadName, &record, sizeof record / 8, kTlNotAnEvent);
}

void tl_rt_set_paused(tl_impl_cursor* cursor, bool paused) {
  __atomic_store_n(&tl_rt_process.wants_pause, paused, __ATOMIC_SEQ_CST);
  uint32_t gate = __atomic_load_n(tl_rt_process.gate, __ATOMIC_SEQ_CST);
  do {
    if (gate == TL_IMPL_GATE_OFF || ((gate & kTlGatePaused) != 0) == paused) return;
  } while (!__atomic_compare_exchange_n(tl_rt_process.gate, &gate, gate ^ kTlGatePaused, true,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
  const TlPauseRecord record = {__atomic_exchange_n(&tl_rt_totals()->paused_ticks,
                                                    paused ? tl_rt_ticks() : 0, __ATOMIC_RELAXED)};
  if (!paused && record.paused_ticks != 0) {
    write_record(thread_of(cursor), kTlRecordPause, &record, sizeof record / 8, kTlNotAnEvent);
  }
}
