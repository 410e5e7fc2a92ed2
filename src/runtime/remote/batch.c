#include "runtime/remote/batch.h"

#include <string.h>

#include "runtime/process.h"
#include "runtime/remote/outbox.h"
#include "runtime/ring/watch.h"

static struct Batches {
  size_t full_bytes;
  uint64_t events;  // In the run so far, with those that were told to be dropped.
  uint64_t told_drops[kTlDropReasons];
  // Of the open batch.
  TlPacketWriter packet;
  uint64_t events_before;
  uint64_t last_ticks;
  TlWordHistory history;
} batches;

static uint32_t type_of(uint64_t word) {
  return (uint32_t)word % (1U << kTlClassBits) == kTlClassRecord
             ? ((uint32_t)word >> kTlClassBits) % (1U << kTlTypeBits)
             : 0;
}

static uint32_t payload_words_of(uint64_t word) {
  return type_of(word) != 0 ? (uint32_t)word >> (kTlClassBits + kTlTypeBits) : 0;
}

// Does to the origin and the fiber what the event does to its thread's decoder, and counts it as
// count_drop() would have.
static void pass_event(TlChunkOrigin* origin, TlFiberRecord* fiber, const uint64_t* event) {
  uint32_t* const depth = fiber->fiber != 0 ? &fiber->depth : &origin->depth;
  const uint32_t header = (uint32_t)*event;
  switch (type_of(*event)) {
    case 0:
      *depth = (header & kTlClassBegin) != 0 ? *depth + 1 : (header >> kTlClassBits) - 1;
      break;
    case kTlRecordLabelledBegin:
    case kTlRecordFilteredBegin:
      ++*depth;
      break;
    case kTlRecordResync: {
      TlResyncRecord record;
      memcpy(&record, event + 1, sizeof record);
      *depth = record.depth;
      return;
    }
    case kTlRecordThreadName: {
      TlThreadNameRecord record;
      memcpy(&record, event + 1, sizeof record);
      origin->thread_name = record.name;
      return;
    }
    case kTlRecordDrops: {
      TlDropsRecord record;
      memcpy(&record, event + 1, sizeof record);
      batches.told_drops[record.reason % kTlDropReasons] += record.count;
      batches.events += record.count;
      return;
    }
    case kTlRecordFiber:
      memcpy(fiber, event + 1, sizeof *fiber);
      if (fiber->fiber == 0) origin->depth = fiber->depth;
      return;
    case kTlRecordPause:
      return;
    default:
      break;
  }
  ++batches.events;
}

static bool begin_batch(const TlBatchFrame* frame) {
  if (!tl_rt_outbox_has_room()) return false;
  TlPacketWriter* packet = &batches.packet;
  *packet = tl_rt_outbox_begin(kTlPacketBatch);
  tl_rt_put_number(packet, batches.events);
  tl_rt_put_number(packet, frame->from.ticks);
  tl_rt_put_signed(packet, frame->from.time_ns);
  tl_rt_put_number(packet, frame->to.ticks - frame->from.ticks);
  tl_rt_put_number(packet, (uint64_t)(frame->to.time_ns - frame->from.time_ns));
  batches.events_before = batches.events;
  batches.last_ticks = frame->from.ticks;
  memset(&batches.history, 0, sizeof batches.history);
  return true;
}

static bool is_full(void) {
  return (size_t)(batches.packet.at - batches.packet.start) >= batches.full_bytes;
}

static void put_struct(const void* value, uint32_t bytes, uint32_t history_row) {
  uint64_t words[kTlHistoryWords];
  _Static_assert(sizeof(TlChunkOrigin) <= sizeof words && sizeof(TlFiberRecord) <= sizeof words,
                 "");
  memcpy(words, value, bytes);
  tl_rt_put_number(&batches.packet, bytes / 8);
  tl_rt_put_words(&batches.packet, words, bytes / 8,
                  tl_wire_history_row(&batches.history, history_row));
}

// Returns false if the outbox is full.
static bool begin_piece(const TlBatchFrame* frame, TlChunkOrigin origin,
                        TlChunkProgress* progress) {
  if (batches.packet.start != NULL && is_full()) tl_rt_end_batch(frame, NULL);
  if (batches.packet.start == NULL && !begin_batch(frame)) return false;
  tl_rt_put_number(&batches.packet, progress->has_piece ? kTlPieceGoesOn : kTlPieceStartsChunk);
  progress->has_piece = true;
  origin.base_ticks = 0;
  origin.sequence = 0;
  put_struct(&origin, sizeof origin, kTlHistoryRowOfOrigins);
  put_struct(&progress->fiber, progress->fiber.fiber != 0 ? sizeof progress->fiber : 0,
             kTlRecordFiber);
  return true;
}

static void end_piece(bool ends_thread) {
  tl_rt_put_number(&batches.packet, 0);
  tl_rt_put_number(&batches.packet, ends_thread);
}

static void put_event(const TlBatchFrame* frame, const uint64_t* event, uint64_t ticks) {
  if (ticks < frame->least_ticks) ticks = frame->least_ticks;
  if (ticks > frame->to.ticks) ticks = frame->to.ticks;
  tl_rt_put_number(&batches.packet, (uint32_t)*event);
  tl_rt_put_signed(&batches.packet, (int64_t)(ticks - batches.last_ticks));
  batches.last_ticks = ticks;
  if (payload_words_of(*event) == 0) return;
  tl_rt_put_words(&batches.packet, event + 1, payload_words_of(*event),
                  tl_wire_history_row(&batches.history, type_of(*event)));
}

void tl_rt_start_batches(size_t batch_bytes) {
  batches = (struct Batches){.full_bytes = batch_bytes};
}

bool tl_rt_batch_words(const TlBatchFrame* frame, TlChunkHeader* chunk, TlChunkProgress* progress,
                       uint32_t committed_words, bool ends_thread) {
  const uint64_t* const words = (const uint64_t*)chunk;
  TlChunkOrigin origin = chunk->origin;
  bool is_in_piece = false;
  uint32_t at = kTlChunkHeaderWords + progress->taken_words;
  for (; at < committed_words; at += 1 + payload_words_of(words[at])) {
    if (type_of(words[at]) == kTlRecordBase) {
      origin.base_ticks = words[at + 1];
      continue;
    }
    const uint64_t ticks = origin.base_ticks + (words[at] >> 32);
    if (ticks - frame->left_from_ticks < frame->left_length_ticks) break;
    if (!is_in_piece || is_full()) {
      if (is_in_piece) end_piece(false);
      is_in_piece = begin_piece(frame, origin, progress);
      if (!is_in_piece && !frame->must_finish) break;
    }
    if (is_in_piece) put_event(frame, words + at, ticks);
    if (type_of(words[at]) != 0 && tl_rt_keeps_ring())
      tl_rt_watch_record(frame, type_of(words[at]), words + at + 1, ticks);
    pass_event(&origin, &progress->fiber, words + at);
  }
  chunk->origin = origin;
  progress->taken_words = at - kTlChunkHeaderWords;
  const bool has_all = at >= committed_words;
  if (has_all && ends_thread && !is_in_piece) {
    is_in_piece = begin_piece(frame, origin, progress);
    if (!is_in_piece) return false;
  }
  if (is_in_piece) end_piece(has_all && ends_thread);
  return has_all;
}

void tl_rt_end_batch(const TlBatchFrame* frame, const int64_t* settled_ns) {
  TlPacketWriter* packet = &batches.packet;
  if (packet->start == NULL) return;
  tl_rt_put_number(packet, kTlNoMorePieces);
  tl_rt_put_number(packet, batches.events - batches.events_before);
  tl_rt_put_number(packet,
                   settled_ns != NULL ? 1 + (uint64_t)(frame->to.time_ns - *settled_ns) : 0);
  tl_rt_outbox_end(packet);
  packet->start = NULL;
}

uint64_t tl_rt_told_drops(TlDropReason reason) {
  return batches.told_drops[reason];
}

uint64_t tl_rt_batched_events(void) {
  return batches.events;
}
