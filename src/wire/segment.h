// The shared memory between one process and its recorder.
//
//   | TlSegmentHeader | definitions arena | small chunks | large chunks | huge chunks | TlStatTable
//   |
//
// A chunk is a TlChunkHeader and the words of one thread. Its life:
//
//   step  who       does
//   take  a thread  sets the lowest clear bit of the region's `taken` bitmap, so that warm chunks
//                   are used again first; draws a ticket; fills the header; stores state = open
//   write the same  appends words, then stores `committed_words`
//   close the same  adds 1 to the region's `closed_chunks`; stores state = full or thread ended
//   free  recorder  having read every word: stores state = free; clears the bit; takes 1 from
//                   `closed_chunks`
//
// Stores of `state`, `committed_words` and the bits release, and loads of them acquire. The
// recorder also reads open chunks, so a process that dies loses nothing that it had committed.
//
// Tickets put chunks in order. The recorder loads `next_ticket` before it scans a bitmap and leaves
// later tickets for its next scan. A thread closes one chunk before it draws the ticket of the
// next, so the scan then never finds a chunk without its predecessor.
//
// The program can scribble on all of this. The recorder keeps its own copy of the layout, and
// checks every value that it reads.

#pragma once

#include <stdint.h>

#include "wire/records.h"

static const uint64_t kTlSegmentGuard = 0x656e696c6b636954;  // "Tickline"

typedef enum TlRegionIndex {
  kTlSmallChunks = 0,
  kTlLargeChunks = 1,
  kTlHugeChunks = 2,
  kTlRegions
} TlRegionIndex;

enum {
  kTlMaxChunksPerRegion = 1 << 15,
  kTlMaxChunkBytes = 4 << 20,
  kTlChunkHeaderWords = 8,
};

static const uint64_t kTlMinBufferBytes = 256 << 10;
static const uint64_t kTlDefaultBufferBytes = 64 << 20;
static const uint64_t kTlMaxBufferBytes = (uint64_t)8 << 30;

typedef enum TlChunkState {
  kTlChunkFree = 0,
  kTlChunkOpen = 1,
  kTlChunkFull = 2,
  kTlChunkThreadEnded = 3,
} TlChunkState;

typedef struct TlChunkHeader {
  uint32_t committed_words;  // Counts the header too. It comes first, where the hot path stores.
  uint32_t state;
  uint64_t ticket;
  TlChunkOrigin origin;
  uint64_t reserved;
} TlChunkHeader;

// What the events may not tell, because there was no room to write it or the process died first.
typedef struct TlTotals {
  uint64_t dropped_events[kTlDropReasons];
  uint64_t first_drop_ticks;  // These two enclose the drops that no record has told yet.
  uint64_t last_drop_ticks;
  uint64_t paused_ticks;  // When the current pause began, or 0.
  uint64_t unmatched_ends;
} TlTotals;

typedef struct TlRegionState {
  uint64_t closed_chunks;  // If it is 0, waiting for the recorder would free nothing.
  uint64_t taken[kTlMaxChunksPerRegion / 64];
} TlRegionState;

// A group's switch is its definition << 2 | these bits. Switches are claimed in order, by a
// compare-and-swap from 0. Both the program and the recorder change their bits.
enum { kTlGroupIsOn = 1, kTlGroupWasOff = 2, kTlGroupBits = 2, kTlMaxGroups = 1024 };

static inline void tl_wire_switch_group(uint32_t* state, int is_on) {
  if (is_on) {
    __atomic_fetch_or(state, (uint32_t)kTlGroupIsOn, __ATOMIC_RELAXED);
  } else {
    __atomic_fetch_or(state, (uint32_t)kTlGroupWasOff, __ATOMIC_RELAXED);
    __atomic_fetch_and(state, ~(uint32_t)kTlGroupIsOn, __ATOMIC_RELAXED);
  }
}

enum { kTlMaxStatRows = 512 };

// For the program's overlay. The recorder fills the half that `version + 1` picks, and then raises
// `version`. A copy is whole if `version` was the same before and after it.
typedef struct TlStatTable {
  uint64_t version;
  uint32_t row_counts[2];
  tl_stat_row rows[2][kTlMaxStatRows];
} TlStatTable;

typedef struct TlSegmentHeader {
  uint64_t front_guard;
  TlTotals totals;
  uint64_t back_guard;
  uint64_t recorder_left;  // The recorder sets it to switch the process off.
  uint64_t next_ticket;
  uint64_t warm_huge_chunks;  // How many of them the recorder has faulted in.
  uint64_t wants_stat_table;
  uint64_t reserved[20];
  uint32_t groups[kTlMaxGroups];
  TlRegionState regions[kTlRegions];
} TlSegmentHeader;

typedef struct TlRegionLayout {
  uint64_t offset;
  uint32_t chunk_bytes;
  uint32_t chunk_count;
} TlRegionLayout;

typedef struct TlSegmentLayout {
  uint64_t total_bytes;
  uint64_t arena_offset;
  uint64_t arena_bytes;
  TlRegionLayout regions[kTlRegions];
  uint64_t stat_table_offset;
} TlSegmentLayout;
