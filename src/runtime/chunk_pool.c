#include "runtime/chunk_pool.h"

#include <errno.h>

#include "runtime/process.h"

_Static_assert(sizeof(TlChunkHeader) == kTlChunkHeaderWords * 8, "words follow the header");

enum {
  kNapNs = 200000,
  // Asking whether the recorder lives costs system calls, so it is done rarely.
  kNapsPerProbe = 500,
  kFailuresPerProbe = 1 << 20,
};

static const TlRegionLayout* layout_of(TlRegionIndex region) {
  return &tl_rt_process.segment.layout.regions[region];
}

static TlRegionState* state_of(TlRegionIndex region) {
  return &tl_rt_process.segment.header->regions[region];
}

static TlRegionIndex region_of(const TlChunkHeader* chunk) {
  const uint64_t offset = (uintptr_t)chunk - (uintptr_t)tl_rt_process.segment.header;
  if (offset < layout_of(kTlLargeChunks)->offset) return kTlSmallChunks;
  return offset < layout_of(kTlHugeChunks)->offset ? kTlLargeChunks : kTlHugeChunks;
}

static bool is_lossless(void) {
  return __atomic_load_n(&tl_rt_process.settings.lossless, __ATOMIC_RELAXED);
}

static bool fits(TlRegionIndex region, uint32_t words) {
  return words + kTlChunkHeaderWords <= layout_of(region)->chunk_bytes / 8;
}

// Takes the first free one of the region's first `count` chunks.
static TlChunkHeader* take_from(TlRegionIndex region, uint32_t count) {
  const TlRegionLayout* layout = layout_of(region);
  for (uint32_t first = 0; first < count; first += 64) {
    uint64_t* bits = &state_of(region)->taken[first / 64];
    uint64_t taken = __atomic_load_n(bits, __ATOMIC_RELAXED);
    while (taken != UINT64_MAX) {
      const uint32_t bit = (uint32_t)__builtin_ctzll(~taken);
      if (first + bit >= count) return NULL;
      if (__atomic_compare_exchange_n(bits, &taken, taken | UINT64_C(1) << bit, true,
                                      __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
        return (TlChunkHeader*)((char*)tl_rt_process.segment.header + layout->offset +
                                (size_t)(first + bit) * layout->chunk_bytes);
      }
    }
  }
  return NULL;
}

static bool has_closed_chunks(TlRegionIndex region, uint32_t words) {
  return fits(region, words) &&
         __atomic_load_n(&state_of(region)->closed_chunks, __ATOMIC_ACQUIRE) != 0;
}

// A thread gets by without these, so it takes a cold one only when the large ones are gone.
static TlChunkHeader* take_huge_or_large(void) {
  const uint32_t huge_count = layout_of(kTlHugeChunks)->chunk_count;
  const uint64_t warm_count =
      __atomic_load_n(&tl_rt_process.segment.header->warm_huge_chunks, __ATOMIC_RELAXED);
  TlChunkHeader* chunk =
      take_from(kTlHugeChunks, warm_count < huge_count ? (uint32_t)warm_count : huge_count);
  if (chunk == NULL) chunk = take_from(kTlLargeChunks, layout_of(kTlLargeChunks)->chunk_count);
  return chunk != NULL ? chunk : take_from(kTlHugeChunks, huge_count);
}

static TlChunkHeader* take_any(uint32_t words, TlRegionIndex earned, bool recorder_is_behind) {
  const uint32_t large_count = layout_of(kTlLargeChunks)->chunk_count;
  const uint32_t small_count = layout_of(kTlSmallChunks)->chunk_count;
  if (!fits(kTlSmallChunks, words)) return take_from(kTlLargeChunks, large_count);
  if (earned == kTlSmallChunks) {
    TlChunkHeader* chunk = take_from(kTlSmallChunks, small_count);
    return chunk != NULL ? chunk : take_from(kTlLargeChunks, large_count);
  }
  const bool can_wait_for_large =
      is_lossless() && recorder_is_behind && has_closed_chunks(kTlLargeChunks, words);
  TlChunkHeader* chunk =
      earned == kTlHugeChunks ? take_huge_or_large() : take_from(kTlLargeChunks, large_count);
  if (chunk != NULL || can_wait_for_large) return chunk;
  // A thread that floods the pool leaves half the small chunks to the quiet ones.
  return take_from(kTlSmallChunks, recorder_is_behind ? small_count / 2 : small_count);
}

static void switch_off_if_recorder_is_gone(void) {
  if (tl_rt_process.settings.is_remote || tl_rt_process.settings.is_attachable) return;
  const int saved_errno = errno;
  if (tl_rt_recorder_is_gone(&tl_rt_process.settings)) tl_rt_switch_off();
  errno = saved_errno;
}

static void nap(void) {
  const int saved_errno = errno;
  tl_rt_sleep(kNapNs);
  errno = saved_errno;
}

TlChunkHeader* tl_rt_take_chunk(uint32_t words, TlRegionIndex earned) {
  static uint32_t failures;
  const TlSegmentHeader* header = tl_rt_process.segment.header;
  for (uint32_t naps = 1;; ++naps) {
    // One that attached says so by hanging up.
    if (!tl_rt_process.settings.is_attachable &&
        __atomic_load_n(&header->recorder_left, __ATOMIC_RELAXED) != 0)
      tl_rt_switch_off();
    if (tl_rt_gate() == TL_IMPL_GATE_OFF) return NULL;
    // Read before trying: the recorder frees a chunk before it stops counting it.
    const bool recorder_is_behind =
        has_closed_chunks(kTlLargeChunks, words) || has_closed_chunks(kTlSmallChunks, words);
    TlChunkHeader* chunk = take_any(words, earned, recorder_is_behind);
    if (chunk != NULL) return chunk;
    if (!is_lossless() || !recorder_is_behind) break;
    nap();
    if (naps % kNapsPerProbe == 0) switch_off_if_recorder_is_gone();
  }
  if (__atomic_add_fetch(&failures, 1, __ATOMIC_RELAXED) % kFailuresPerProbe == 0) {
    switch_off_if_recorder_is_gone();
  }
  return NULL;
}

// ThreadSanitizer cannot see that the recorder, another process, orders one use of a chunk before
// the next. The release in closing and the acquire here tell it so.
void tl_rt_open_chunk(TlChunkHeader* chunk, const TlChunkOrigin* origin) {
  (void)__atomic_load_n(&chunk->state, __ATOMIC_ACQUIRE);
  chunk->ticket =
      __atomic_fetch_add(&tl_rt_process.segment.header->next_ticket, 1, __ATOMIC_ACQ_REL);
  chunk->origin = *origin;
  __atomic_store_n(&chunk->committed_words, kTlChunkHeaderWords, __ATOMIC_RELAXED);
  __atomic_store_n(&chunk->state, kTlChunkOpen, __ATOMIC_RELEASE);
}

void tl_rt_close_chunk(TlChunkHeader* chunk, TlChunkState state) {
  __atomic_fetch_add(&state_of(region_of(chunk))->closed_chunks, 1, __ATOMIC_RELAXED);
  __atomic_store_n(&chunk->state, state, __ATOMIC_RELEASE);
}

TlRegionIndex tl_rt_next_size(const TlChunkHeader* chunk) {
  return region_of(chunk) == kTlSmallChunks ? kTlLargeChunks : kTlHugeChunks;
}

uint32_t tl_rt_chunk_words(const TlChunkHeader* chunk) {
  return layout_of(region_of(chunk))->chunk_bytes / 8;
}
