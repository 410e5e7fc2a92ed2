#include "runtime/remote/chunk_scan.h"

#include <stdlib.h>

#include "runtime/platform/platform.h"

enum { kKeptLargeChunks = 2 };

typedef struct News {
  uint64_t ticket;
  uint32_t committed_words;
  uint16_t index;
  uint8_t region;
  uint8_t state;
} News;

static TlSegment segment;
static struct Memory {
  // For each chunk. The regions take turns, so that their first chunks share a page.
  TlChunkProgress progress[kTlMaxChunksPerRegion][kTlRegions];
  News news[kTlMaxChunksPerRegion * kTlRegions];
} * memory;
static size_t news_count;
static uint32_t touched_large_chunks;

static TlChunkHeader* chunk_at(uint32_t region, uint32_t index) {
  const TlRegionLayout* layout = &segment.layout.regions[region];
  return (TlChunkHeader*)((char*)segment.header + layout->offset +
                          (size_t)index * layout->chunk_bytes);
}

static uint64_t* bits_of(uint32_t region, uint32_t index) {
  return &segment.header->regions[region].taken[index / 64];
}

static uint64_t bit_of(uint32_t index) {
  return UINT64_C(1) << index % 64;
}

static uint64_t scan_chunk(uint32_t region, uint32_t index, uint64_t next_ticket) {
  const TlChunkHeader* chunk = chunk_at(region, index);
  // The state comes first: once it says closed, the count that follows is the last.
  const uint32_t state = __atomic_load_n(&chunk->state, __ATOMIC_ACQUIRE);
  if (state == kTlChunkFree || chunk->ticket >= next_ticket) return 0;
  const uint32_t committed_words = __atomic_load_n(&chunk->committed_words, __ATOMIC_ACQUIRE);
  const uint32_t new_words =
      committed_words - kTlChunkHeaderWords - memory->progress[index][region].taken_words;
  if (new_words == 0 && state == kTlChunkOpen) return 0;
  if (region == kTlLargeChunks && index >= touched_large_chunks) touched_large_chunks = index + 1;
  memory->news[news_count++] =
      (News){chunk->ticket, committed_words, (uint16_t)index, (uint8_t)region, (uint8_t)state};
  return (uint64_t)new_words * 8;
}

static int by_ticket(const void* a, const void* b) {
  const uint64_t first = ((const News*)a)->ticket;
  const uint64_t second = ((const News*)b)->ticket;
  return (first > second) - (first < second);
}

static void free_chunk(uint32_t region, uint32_t index) {
  memory->progress[index][region] = (TlChunkProgress){0};
  __atomic_store_n(&chunk_at(region, index)->state, kTlChunkFree, __ATOMIC_RELAXED);
  __atomic_fetch_and(bits_of(region, index), ~bit_of(index), __ATOMIC_RELEASE);
  __atomic_fetch_sub(&segment.header->regions[region].closed_chunks, 1, __ATOMIC_RELEASE);
}

bool tl_rt_start_scans(const TlSegment* new_segment) {
  segment = *new_segment;
  touched_large_chunks = 0;
  if (memory != NULL) tl_rt_unmap(memory, sizeof *memory);
  memory = tl_rt_map_zeros(sizeof *memory);
  return memory != NULL;
}

uint64_t tl_rt_scan_chunks(void) {
  news_count = 0;
  uint64_t bytes = 0;
  const uint64_t next_ticket = __atomic_load_n(&segment.header->next_ticket, __ATOMIC_ACQUIRE);
  for (uint32_t region = 0; region < kTlRegions; ++region) {
    for (uint32_t first = 0; first < segment.layout.regions[region].chunk_count; first += 64) {
      for (uint64_t bits = __atomic_load_n(bits_of(region, first), __ATOMIC_ACQUIRE); bits != 0;
           bits &= bits - 1) {
        bytes += scan_chunk(region, first + (uint32_t)__builtin_ctzll(bits), next_ticket);
      }
    }
  }
  if (news_count > 1) qsort(memory->news, news_count, sizeof(News), by_ticket);
  return bytes;
}

bool tl_rt_take_chunks(const TlBatchFrame* frame) {
  // Then a thread's earlier chunk may keep words, and no later one may end the thread.
  const bool leaves_events = frame->left_length_ticks != 0;
  for (const News* news = memory->news; news != memory->news + news_count; ++news) {
    const bool has_all = tl_rt_batch_words(
        frame, chunk_at(news->region, news->index), &memory->progress[news->index][news->region],
        news->committed_words, news->state == kTlChunkThreadEnded && !leaves_events);
    if (leaves_events) continue;
    if (!has_all) return false;
    if (news->state != kTlChunkOpen) free_chunk(news->region, news->index);
  }
  return !leaves_events;
}

void tl_rt_trim_chunks(void) {
  for (; touched_large_chunks > kKeptLargeChunks; --touched_large_chunks) {
    const uint32_t index = touched_large_chunks - 1;
    uint64_t* bits = bits_of(kTlLargeChunks, index);
    if ((__atomic_fetch_or(bits, bit_of(index), __ATOMIC_ACQUIRE) & bit_of(index)) != 0) continue;
    tl_rt_give_back(chunk_at(kTlLargeChunks, index),
                    segment.layout.regions[kTlLargeChunks].chunk_bytes);
    __atomic_fetch_and(bits, ~bit_of(index), __ATOMIC_RELEASE);
  }
}
