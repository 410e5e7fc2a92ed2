#include "runtime/attach/thread_list.h"

#include <string.h>

#include "runtime/process.h"

enum { kMaxThreads = 1 << 14, kNapNs = 50000 };

static TlThread* threads[kMaxThreads];
static uint32_t used_count;
static uint32_t is_walking;

void tl_rt_list_thread(TlThread* thread) {
  for (uint32_t index = 0; index < kMaxThreads; ++index) {
    TlThread* none = NULL;
    if (__atomic_load_n(&threads[index], __ATOMIC_RELAXED) != NULL ||
        !__atomic_compare_exchange_n(&threads[index], &none, thread, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_RELAXED)) {
      continue;
    }
    thread->listed_at = index + 1;
    uint32_t known = __atomic_load_n(&used_count, __ATOMIC_SEQ_CST);
    while (known <= index && !__atomic_compare_exchange_n(&used_count, &known, index + 1, true,
                                                          __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
    return;
  }
}

void tl_rt_unlist_thread(TlThread* thread) {
  if (thread->listed_at == 0) return;
  __atomic_store_n(&threads[thread->listed_at - 1], NULL, __ATOMIC_SEQ_CST);
  thread->listed_at = 0;
  thread->cursor.limit_words = 0;
  // Its storage is about to go.
  while (__atomic_load_n(&is_walking, __ATOMIC_SEQ_CST) != 0) tl_rt_sleep(kNapNs);
}

void tl_rt_forget_threads(void) {
  memset((void*)threads, 0, used_count * sizeof(void*));
  used_count = is_walking = 0;
}

// The inlined path reads this word without an atomic operation, and either value is safe for it.
__attribute__((no_sanitize("thread"), noinline)) static void stop_inlining(TlThread* thread) {
  *(volatile uint32_t*)&thread->cursor.limit_words = 0;
}

// A thread that raises its limit meanwhile reads the count afterwards: see thread.c.
void tl_rt_outdate_threads(void) {
  __atomic_store_n(&is_walking, 1, __ATOMIC_SEQ_CST);
  __atomic_fetch_add(&tl_rt_process.recording, 1, __ATOMIC_SEQ_CST);
  const uint32_t count = __atomic_load_n(&used_count, __ATOMIC_SEQ_CST);
  for (uint32_t index = 0; index < count; ++index) {
    TlThread* thread = __atomic_load_n(&threads[index], __ATOMIC_SEQ_CST);
    if (thread != NULL) stop_inlining(thread);
  }
  __atomic_store_n(&is_walking, 0, __ATOMIC_SEQ_CST);
}
