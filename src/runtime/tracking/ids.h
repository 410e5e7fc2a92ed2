// Ids that no other thread, fork or device draws, with no system call but a process's first.

#pragma once

#include "runtime/tracking/state.h"

// Fills the words that are 0. None is 0 afterwards.
void tl_rt_draw_secret(uint64_t* secret);

void tl_rt_seed(TlTracking* tracking, TlTrackedThread* thread);

static inline void tl_rt_keep_seeded(TlTrackedThread* thread) {
  TlTracking* tracking = tl_rt_tracking();
  const uint64_t first_word = __atomic_load_n(tracking->secret, __ATOMIC_RELAXED);
  if (__builtin_expect(first_word == 0 || first_word != thread->seeded_with, 0)) {
    tl_rt_seed(tracking, thread);
  }
}

// Never 0. A thread counts up from a random number, which compresses well.
static inline uint64_t tl_rt_draw_step_id(TlTrackedThread* thread) {
  tl_rt_keep_seeded(thread);
  return ++thread->last_step_id | (uint64_t)1 << 63;
}

// Random, with a low half that is not 0.
void tl_rt_draw_trace_id(TlTrackedThread* thread, int64_t now_ns, tl_context* context);

// Never 0, and different in a forked child.
static inline uint32_t tl_rt_process_tag(TlTrackedThread* thread) {
  tl_rt_keep_seeded(thread);
  return (uint32_t)thread->seeded_with;
}
