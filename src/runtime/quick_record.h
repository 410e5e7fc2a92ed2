// As the inlined path of a zone, for a record: it declines whatever is rare. It touches only the
// cursor, so any module's copy of the library may take it.

#pragma once

#include <stdbool.h>

#include "runtime/parts.h"
#include "tickline/detail/hot_path.h"
#include "wire/records.h"

// The recorder's core read these lines last. Records fill them faster than the CPU's own prefetcher
// takes them back, and a store that waits holds up every later one.
static inline void tl_rt_claim_lines_ahead(const uint64_t* word) {
  for (uintptr_t ahead_bytes = 512; ahead_bytes <= 576; ahead_bytes += 64) {
    const char* line = (const char*)((uintptr_t)word + ahead_bytes);
#ifdef __x86_64__
    // The builtin would ask only to read.
    __asm__("prefetchw %0" : : "m"(*(const char*)line));
#else
    __builtin_prefetch(line, 1);
#endif
  }
}

// The gate must be TL_IMPL_GATE_ON. Returns null if it declines. Else it has written the first
// word, and tl_rt_finish_quickly must follow the payload.
TL_IMPL_INLINE uint64_t* tl_rt_reserve_quickly(tl_impl_cursor* cursor, uint32_t type,
                                               uint32_t words) {
#ifdef TL_IMPL_HAS_COUNTER
  if (cursor->busy != 0) return NULL;
  cursor->busy = tl_impl_stack_pointer();
  TL_IMPL_BARRIER();
  const uint64_t delta_ticks = tl_impl_read_counter() - cursor->base_ticks;
  if (cursor->used_words + words < cursor->limit_words && delta_ticks <= UINT32_MAX) {
    uint64_t* word = cursor->words + cursor->used_words;
    tl_rt_claim_lines_ahead(word);
    *word = delta_ticks << 32 | tl_wire_record_header(type, words);
    return word + 1;
  }
  TL_IMPL_BARRIER();
  cursor->busy = 0;
#else
  (void)cursor, (void)type, (void)words;
#endif
  return NULL;
}

static inline bool tl_rt_finish_quickly(tl_impl_cursor* cursor, uint32_t words) {
  cursor->used_words += 1 + words;
  __atomic_store_n(tl_impl_committed_words(cursor->words), cursor->used_words, __ATOMIC_RELEASE);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  cursor->busy = 0;
  return true;
}

// The calling thread's cursor if its next record may be quick, or else null.
static inline tl_impl_cursor* tl_rt_quick_cursor(void) {
  return TL_IMPL_READ_GATE() == TL_IMPL_GATE_ON ? tl_impl_load_cursor() : NULL;
}
