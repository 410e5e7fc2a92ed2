#include "runtime/thread.h"

#include <string.h>

#include "runtime/attach/thread_list.h"
#include "runtime/chunk_pool.h"
#include "runtime/late/restated.h"
#include "runtime/late/thread_namers.h"
#include "runtime/process.h"

enum {
  // The most that write_preamble writes.
  kPreambleWords = (8 + sizeof(TlBaseRecord) + 8 + sizeof(TlFiberRecord) + 8 +
                    sizeof(TlResyncRecord) + kTlDropReasons * (8 + sizeof(TlDropsRecord))) /
                   8,
  // A thread is busy if it fills each KiB in this time: some tens of milliseconds on a TSC.
  kBusyTicksPerKiB = 1 << 26,
};

// A signal handler may run this in the middle of any other function here.
static void count_drop(TlThread* thread, TlDropReason reason) {
  const uint64_t ticks = tl_rt_ticks();
  TlTotals* totals = tl_rt_totals();
  TlDropRun* run = &thread->drops[reason];
  if (__atomic_fetch_add(&run->count, 1, __ATOMIC_RELAXED) == 0) {
    run->first_ticks = ticks;
    if (__atomic_fetch_add(&tl_rt_process.untold_drop_runs, 1, __ATOMIC_RELAXED) == 0) {
      __atomic_store_n(&totals->first_drop_ticks, ticks, __ATOMIC_RELAXED);
    }
  }
  run->last_ticks = ticks;
  __atomic_store_n(&totals->last_drop_ticks, ticks, __ATOMIC_RELAXED);
  __atomic_fetch_add(&totals->dropped_events[reason], 1, __ATOMIC_RELAXED);
  thread->cursor.limit_words = 0;
}

// The thread lets go first, so that being left halfway by siglongjmp only leaks the chunk.
static void close_chunk(TlThread* thread, TlChunkState state) {
  TlChunkHeader* chunk = thread->chunk;
  thread->cursor.limit_words = 0;
  thread->chunk = NULL;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (chunk != NULL) tl_rt_close_chunk(chunk, state);
}

static uint32_t told_depth(const TlThread* thread) {
  return thread->depth_is_untold ? thread->told_depth : thread->cursor.depth;
}

static bool open_chunk(TlThread* thread, uint32_t words) {
  TlChunkHeader* chunk = tl_rt_take_chunk(words, thread->earned_size);
  if (chunk == NULL) return false;
  if (thread->serial == 0) {
    thread->serial = __atomic_add_fetch(&tl_rt_process.threads_seen, 1, __ATOMIC_RELAXED);
    thread->tid = tl_rt_thread_id();
    thread->next_sequence = 0;
    if (thread->name == 0) thread->name = tl_rt_ask_thread_namers();
    if (tl_rt_process.settings.is_attachable && thread->listed_at == 0 && !thread->is_exiting)
      tl_rt_list_thread(thread);
    tl_rt_watch_this_thread(thread);
  }
  tl_impl_cursor* cursor = &thread->cursor;
  cursor->words = (uint64_t*)chunk;
  cursor->used_words = kTlChunkHeaderWords;
  cursor->base_ticks = thread->chunk_opened_ticks = tl_rt_ticks();
  thread->capacity_words = tl_rt_chunk_words(chunk);
  const bool is_in_fiber = thread->stack.fiber != 0;
  thread->stack_is_untold = is_in_fiber;
  tl_rt_open_chunk(chunk,
                   &(TlChunkOrigin){
                       .thread = thread->serial,
                       .tid = thread->tid,
                       .base_ticks = cursor->base_ticks,
                       .sequence = thread->next_sequence,
                       .depth = is_in_fiber ? thread->own_stack.told_depth : told_depth(thread),
                       .thread_name = thread->name,
                   });
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  ++thread->next_sequence;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  thread->chunk = chunk;
  return true;
}

static bool make_room(TlThread* thread, uint32_t words) {
  words += kPreambleWords;
  if (thread->chunk != NULL) {
    if (thread->cursor.used_words + words <= thread->capacity_words) return true;
    const uint64_t age_ticks = tl_rt_ticks() - thread->chunk_opened_ticks;
    const bool is_busy = age_ticks / kBusyTicksPerKiB < thread->capacity_words / 128;
    thread->earned_size = is_busy ? tl_rt_next_size(thread->chunk) : kTlSmallChunks;
    close_chunk(thread, kTlChunkFull);
  }
  return open_chunk(thread, words);
}

static void append(tl_impl_cursor* cursor, uint64_t ticks, TlRecordType type, const void* payload,
                   uint32_t payload_bytes) {
  uint64_t* words = cursor->words + cursor->used_words;
  words[0] = (ticks - cursor->base_ticks) << 32 | tl_wire_record_header(type, payload_bytes / 8);
  memcpy(words + 1, payload, payload_bytes);
  cursor->used_words += 1 + payload_bytes / 8;
}

static bool is_outdated(const TlThread* thread) {
  return thread->recording != __atomic_load_n(&tl_rt_process.recording, __ATOMIC_SEQ_CST);
}

static void allow_inlining(TlThread* thread) {
  uint32_t* const limit_words = &thread->cursor.limit_words;
  if (!tl_rt_process.settings.is_attachable) {
    *limit_words = thread->capacity_words;
  } else if (thread->listed_at != 0 && *limit_words != thread->capacity_words) {
    // Either this sees a new recording, or that lowers the limit afterwards.
    __atomic_store_n(limit_words, thread->capacity_words, __ATOMIC_SEQ_CST);
    if (is_outdated(thread)) *limit_words = 0;
  }
}

// Its zones ended and began unseen since the last recording. Those that are still open are left
// out: their ends will find no depth.
static void start_afresh(TlThread* thread) {
  thread->recording = __atomic_load_n(&tl_rt_process.recording, __ATOMIC_SEQ_CST);
  close_chunk(thread, kTlChunkFull);
  thread->serial = 0;
  thread->earned_size = kTlSmallChunks;
  thread->cursor.depth = 0;
  thread->cursor.state &= ~TL_IMPL_THREAD_WAITS;
  thread->stack = thread->own_stack = (tl_impl_stack){0};
  thread->depth_is_untold = thread->stack_is_untold = false;
  memset(thread->drops, 0, sizeof thread->drops);
}

// Writes what the recorder must know before it can place an event at these ticks.
static void write_preamble(TlThread* thread, uint64_t ticks) {
  tl_impl_cursor* cursor = &thread->cursor;
  allow_inlining(thread);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (ticks - cursor->base_ticks > UINT32_MAX) {
    cursor->base_ticks = ticks;
    append(cursor, ticks, kTlRecordBase, &(TlBaseRecord){ticks}, sizeof(TlBaseRecord));
  }
  if (thread->stack_is_untold) {
    tl_impl_stack* stack = &thread->stack;
    const TlFiberRecord record = {stack->fiber, stack->name, ++stack->run, told_depth(thread), 0};
    append(cursor, ticks, kTlRecordFiber, &record, sizeof record);
    thread->stack_is_untold = false;
  }
  if (thread->depth_is_untold) {
    const uint32_t depth = cursor->depth;
    const TlResyncRecord record = {thread->lowest_depth < depth ? thread->lowest_depth : depth,
                                   depth};
    append(cursor, ticks, kTlRecordResync, &record, sizeof record);
    thread->depth_is_untold = false;
  }
  for (uint32_t reason = 0; reason < kTlDropReasons; ++reason) {
    TlDropRun* run = &thread->drops[reason];
    if (__atomic_load_n(&run->count, __ATOMIC_RELAXED) == 0) continue;
    TlDropsRecord record = {reason, 0, run->first_ticks, run->last_ticks};
    record.count = __atomic_exchange_n(&run->count, 0, __ATOMIC_RELAXED);
    append(cursor, ticks, kTlRecordDrops, &record, sizeof record);
    __atomic_fetch_sub(&tl_rt_process.untold_drop_runs, 1, __ATOMIC_RELAXED);
  }
}

bool tl_rt_acquire(TlThread* thread, uint32_t options) {
  const uintptr_t stack_pointer = (uintptr_t)__builtin_frame_address(0);
  const uintptr_t holder = thread->cursor.busy;
  if (holder != 0 && tl_rt_interrupts(stack_pointer, holder)) {
    if ((options & kTlNotAnEvent) == 0 && (tl_rt_gate() & kTlGatePaused) == 0) {
      count_drop(thread, kTlDropSignal);
    }
    return false;
  }
  thread->cursor.busy = stack_pointer;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  // The holder was left halfway by siglongjmp. A new chunk states the base and the depth afresh.
  if (holder != 0) close_chunk(thread, kTlChunkFull);
  if (is_outdated(thread)) start_afresh(thread);
  if (__atomic_load_n(&tl_rt_process.must_restate, __ATOMIC_RELAXED) && !thread->is_exiting)
    tl_rt_restate(thread);
  return true;
}

void tl_rt_drop_after_another(TlThread* thread) {
  if (tl_rt_gate() == TL_IMPL_GATE_OFF || (tl_rt_gate() & kTlGatePaused) != 0) return;
  count_drop(thread, thread->cursor.busy != 0 ? kTlDropSignal : kTlDropOverflow);
}

void tl_rt_release(TlThread* thread) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  thread->cursor.busy = 0;
}

uint64_t* tl_rt_reserve(TlThread* thread, uint32_t header, uint32_t payload_words,
                        uint32_t options) {
  const bool is_event = (options & kTlNotAnEvent) == 0;
  const uint32_t gate = tl_rt_gate();
  if (gate == TL_IMPL_GATE_OFF) return NULL;
  if (is_event && (options & kTlEvenIfPaused) == 0 && (gate & kTlGatePaused) != 0) return NULL;
  uint64_t ticks = (options & kTlStampAfterWaiting) != 0 ? 0 : tl_rt_ticks();
  if (!make_room(thread, 1 + payload_words)) {
    if (is_event) count_drop(thread, kTlDropOverflow);
    return NULL;
  }
  if (ticks == 0) ticks = tl_rt_ticks();
  write_preamble(thread, ticks);
  tl_impl_cursor* cursor = &thread->cursor;
  uint64_t* word = cursor->words + cursor->used_words;
  *word = (ticks - cursor->base_ticks) << 32 | header;
  return word + 1;
}

void tl_rt_commit(TlThread* thread, uint32_t payload_words) {
  tl_impl_cursor* cursor = &thread->cursor;
  cursor->used_words += 1 + payload_words;
  __atomic_store_n(tl_impl_committed_words(cursor->words), cursor->used_words, __ATOMIC_RELEASE);
}

void tl_rt_skip_to_depth(TlThread* thread, uint32_t depth) {
  tl_impl_cursor* cursor = &thread->cursor;
  cursor->limit_words = 0;
  if (!thread->depth_is_untold) {
    thread->told_depth = cursor->depth;
    thread->lowest_depth = cursor->depth;
    thread->depth_is_untold = true;
  }
  if (depth < thread->lowest_depth) thread->lowest_depth = depth;
  cursor->depth = depth;
}

void tl_rt_change_stack(TlThread* thread, tl_impl_stack* from, const tl_impl_stack* to) {
  tl_impl_cursor* cursor = &thread->cursor;
  cursor->limit_words = 0;
  tl_impl_stack left = thread->stack;
  left.depth = cursor->depth;
  left.told_depth = thread->depth_is_untold ? thread->lowest_depth : cursor->depth;
  if (left.fiber == 0 && from->fiber != 0) {
    // It has run since before the recording, and its zones were taken for the thread's own.
    thread->own_stack = (tl_impl_stack){0};
    from->depth = from->told_depth = 0;
  } else {
    if (left.fiber == 0) thread->own_stack = left;
    *from = left;
  }

  thread->stack = to->fiber != 0 ? *to : thread->own_stack;
  thread->stack_is_untold = true;
  cursor->depth = thread->stack.depth;
  thread->told_depth = thread->lowest_depth = thread->stack.told_depth;
  thread->depth_is_untold = thread->told_depth != cursor->depth;
}

void tl_rt_flush(TlThread* thread) {
  if (!make_room(thread, 0)) return;
  write_preamble(thread, tl_rt_ticks());
  __atomic_store_n(tl_impl_committed_words(thread->cursor.words), thread->cursor.used_words,
                   __ATOMIC_RELEASE);
}

void tl_rt_forget_chunk(TlThread* thread) {
  thread->cursor.limit_words = 0;
  thread->chunk = NULL;
  thread->serial = thread->listed_at = 0;
  thread->depth_is_untold = false;
  memset(thread->drops, 0, sizeof thread->drops);
}

void tl_rt_on_thread_exit(void* thread_pointer) {
  TlThread* thread = thread_pointer;
  // Waiting a round lets the destructors of other keys record on the same track.
  if (!thread->is_exiting) {
    thread->is_exiting = true;
    tl_rt_unlist_thread(thread);
    tl_rt_watch_this_thread(thread);
    return;
  }
  // Between two recordings it still has a chunk to give back.
  const bool has_door = __atomic_load_n(&tl_rt_process.has_door, __ATOMIC_RELAXED);
  if ((tl_rt_gate() == TL_IMPL_GATE_OFF && !has_door) || thread->serial == 0) return;
  if (!tl_rt_acquire(thread, kTlNotAnEvent)) return;
  if (thread->serial != 0) tl_rt_flush(thread);
  close_chunk(thread, kTlChunkThreadEnded);
  thread->serial = 0;
  tl_rt_release(thread);
}
