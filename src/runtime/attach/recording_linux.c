#include "runtime/attach/recording.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/attach/thread_list.h"
#include "runtime/groups.h"
#include "runtime/late/restated.h"
#include "runtime/process.h"

static void clear(uint64_t* shared) {
  __atomic_store_n(shared, 0, __ATOMIC_RELAXED);
}

uint64_t tl_rt_begin_attached_recording(bool lossless, const char* group_rules) {
  TlProcess* process = &tl_rt_process;
  tl_rt_outdate_threads();
  const uint64_t first_thread = __atomic_load_n(&process->threads_seen, __ATOMIC_RELAXED) + 1;
  TlTotals* totals = tl_rt_totals();
  for (int reason = 0; reason < kTlDropReasons; ++reason) clear(&totals->dropped_events[reason]);
  clear(&process->untold_drop_runs);
  __atomic_store_n(&process->settings.lossless, lossless, __ATOMIC_RELAXED);
  tl_rt_reset_groups();
  tl_rt_replace_group_rules(group_rules, strlen(group_rules), 0);
  __atomic_store_n(&process->recording_start_ns, tl_rt_monotonic_ns(), __ATOMIC_RELAXED);
  tl_rt_ask_to_restate();

  clear(&totals->paused_ticks);
  __atomic_store_n(process->gate, tl_rt_open_gate() | kTlGatePaused, __ATOMIC_SEQ_CST);
  // If the program resumes meanwhile, one of the two clears the bit.
  if (__atomic_load_n(&process->wants_pause, __ATOMIC_SEQ_CST)) {
    __atomic_store_n(&totals->paused_ticks, tl_rt_ticks(), __ATOMIC_RELAXED);
  } else {
    __atomic_fetch_and(process->gate, ~(uint32_t)kTlGatePaused, __ATOMIC_SEQ_CST);
  }
  return first_thread;
}

static void give_back(char* memory, size_t bytes) {
  const uintptr_t page_bytes = (uintptr_t)getpagesize();
  const uintptr_t start = ((uintptr_t)memory + page_bytes - 1) / page_bytes * page_bytes;
  const uintptr_t end = ((uintptr_t)memory + bytes) / page_bytes * page_bytes;
  if (start < end) madvise((void*)start, end - start, MADV_REMOVE);
}

// Frees those of 64 chunks that are closed, and gives back the memory of all that no thread holds.
// It takes them all meanwhile, since a thread may still be inside its last event.
static void empty_chunks(TlRegionIndex region, uint32_t first) {
  const TlSegment* segment = &tl_rt_process.segment;
  const TlRegionLayout* layout = &segment->layout.regions[region];
  TlRegionState* state = &segment->header->regions[region];
  const uint32_t count = layout->chunk_count - first < 64 ? layout->chunk_count - first : 64;
  char* const start = (char*)segment->header + layout->offset + (size_t)first * layout->chunk_bytes;
  uint64_t held = __atomic_fetch_or(&state->taken[first / 64], UINT64_MAX, __ATOMIC_ACQUIRE);
  uint32_t run_start = 0;
  for (uint32_t index = 0; index <= count; ++index) {
    if (index < count) {
      if ((held >> index & 1) == 0) continue;
      TlChunkHeader* chunk = (TlChunkHeader*)(start + (size_t)index * layout->chunk_bytes);
      if (__atomic_load_n(&chunk->state, __ATOMIC_ACQUIRE) >= kTlChunkFull) {
        __atomic_store_n(&chunk->state, kTlChunkFree, __ATOMIC_RELEASE);
        __atomic_fetch_sub(&state->closed_chunks, 1, __ATOMIC_RELAXED);
        held &= ~(UINT64_C(1) << index);
        continue;
      }
    }
    give_back(start + (size_t)run_start * layout->chunk_bytes,
              (size_t)(index - run_start) * layout->chunk_bytes);
    run_start = index + 1;
  }
  __atomic_fetch_and(&state->taken[first / 64], held, __ATOMIC_RELEASE);
}

void tl_rt_end_attached_recording(void) {
  const TlSegment* segment = &tl_rt_process.segment;
  tl_rt_switch_off();
  tl_rt_reset_groups();
  clear(&segment->header->warm_huge_chunks);
  for (TlRegionIndex region = 0; region < kTlRegions; ++region) {
    for (uint32_t first = 0; first < segment->layout.regions[region].chunk_count; first += 64)
      empty_chunks(region, first);
  }
}
