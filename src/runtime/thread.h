// A thread's writer: everything that the inlined path declines.
//
//   if (!tl_rt_acquire(thread)) return;          // Else it was dropped and counted.
//   uint64_t* payload = tl_rt_reserve(...);      // Null if it is left out.
//   ... fill the payload, tl_rt_commit(...) ...
//   tl_rt_release(thread);

#pragma once

#include <stdbool.h>

#include "wire/segment.h"
#include "wire/step_records.h"

// Drops that no record has told yet.
typedef struct TlDropRun {
  uint64_t count;
  uint64_t first_ticks;
  uint64_t last_ticks;
} TlDropRun;

typedef struct TlThread {
  tl_impl_cursor cursor;  // First, so that a cursor leads to its thread.
  TlChunkHeader* chunk;
  uint64_t serial;  // 0 before its first chunk.
  uint64_t tid;
  uint64_t chunk_opened_ticks;
  uint32_t next_sequence;
  uint32_t name;
  uint32_t capacity_words;
  TlRegionIndex earned_size;
  // While `depth_is_untold`: the depth that the recorder knows, and the lowest since.
  uint32_t told_depth;
  uint32_t lowest_depth;
  bool depth_is_untold;
  bool is_exiting;
  TlDropRun drops[kTlDropReasons];
  tl_impl_stack stack;      // The one that runs. Its depths are above.
  tl_impl_stack own_stack;  // While a fiber runs.
  bool stack_is_untold;
  // See attach/thread_list.h.
  uint32_t recording;
  uint32_t listed_at;
} TlThread;

// Options of tl_rt_reserve.
enum {
  kTlStampAfterWaiting = 1,  // A begin: waiting for a chunk is not part of its zone.
  kTlNotAnEvent = 2,         // It is written during a pause too, and not counted if it is lost.
  kTlEvenIfPaused = 4,
};

// Returns false in a signal handler that interrupted another event of the thread.
bool tl_rt_acquire(TlThread* thread, uint32_t options);
void tl_rt_release(TlThread* thread);

// Writes an event's first word, and returns where its payload goes.
uint64_t* tl_rt_reserve(TlThread* thread, uint32_t header, uint32_t payload_words,
                        uint32_t options);
void tl_rt_commit(TlThread* thread, uint32_t payload_words);
// Counts an event that is left out because one that it needs was.
void tl_rt_drop_after_another(TlThread* thread);

// Changes the depth without a begin or an end. The next event tells the recorder.
void tl_rt_skip_to_depth(TlThread* thread, uint32_t depth);
// The same for a change of stack. `from` gets the one that ran.
void tl_rt_change_stack(TlThread* thread, tl_impl_stack* from, const tl_impl_stack* to);
// Tells it now, if there is room.
void tl_rt_flush(TlThread* thread);

// In a forked child, whose parent goes on writing to the chunk.
void tl_rt_forget_chunk(TlThread* thread);
void tl_rt_on_thread_exit(void* thread_pointer);
