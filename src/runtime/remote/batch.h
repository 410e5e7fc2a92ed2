// Packs the words of chunks into batches in the outbox.

#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "wire/segment.h"
#include "wire/step_records.h"

typedef struct TlReading {
  uint64_t ticks;
  int64_t time_ns;
} TlReading;

// What the events of one drain have in common.
typedef struct TlBatchFrame {
  TlReading from;
  TlReading to;
  uint64_t least_ticks;  // The clock's first. Events are moved to lie between these and `to`.
  // Events in these ticks are left in their chunks, since they belong to the next clock.
  uint64_t left_from_ticks;
  uint64_t left_length_ticks;
  // If the outbox is full, events are counted and thrown away instead of being left.
  bool must_finish;
} TlBatchFrame;

// How far a chunk has been taken. Its origin is moved along too. All zeros at its start.
typedef struct TlChunkProgress {
  uint32_t taken_words;
  bool has_piece;
  TlFiberRecord fiber;  // The one that runs there, with its depth there.
} TlChunkProgress;

// Starts a run, whose batches end soon after this size.
void tl_rt_start_batches(size_t batch_bytes);

// Takes the chunk's next words. Returns whether it has taken all.
bool tl_rt_batch_words(const TlBatchFrame* frame, TlChunkHeader* chunk, TlChunkProgress* progress,
                       uint32_t committed_words, bool ends_thread);
// Ends the open batch, if any. Unless `settled_ns` is null, no earlier event is still to come.
void tl_rt_end_batch(const TlBatchFrame* frame, const int64_t* settled_ns);

// The drops that the batches so far account for.
uint64_t tl_rt_told_drops(TlDropReason reason);
// The events that they account for, with those drops.
uint64_t tl_rt_batched_events(void);
