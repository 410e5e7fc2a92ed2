#include "runtime/late/thread_namers.h"

#include "runtime/definitions.h"
#include "runtime/platform/platform.h"

enum { kMaxNamers = 64, kNapNs = 1000000, kMaxNaps = 1000 };

static TlThreadNamer namers[kMaxNamers];
static uint32_t namer_count;
static uint32_t asking_threads;

void tl_rt_set_thread_namer(TlThreadNamer namer, bool is_there) {
  if (is_there) {
    const uint32_t index = __atomic_fetch_add(&namer_count, 1, __ATOMIC_RELAXED);
    if (index < kMaxNamers) __atomic_store_n(&namers[index], namer, __ATOMIC_SEQ_CST);
    return;
  }
  for (uint32_t index = 0; index < kMaxNamers; ++index) {
    if (__atomic_load_n(&namers[index], __ATOMIC_RELAXED) == namer)
      __atomic_store_n(&namers[index], NULL, __ATOMIC_SEQ_CST);
  }
  // A forked child may have inherited a count that never falls.
  for (int naps = 0; naps < kMaxNaps && __atomic_load_n(&asking_threads, __ATOMIC_SEQ_CST) != 0;
       ++naps) {
    tl_rt_sleep(kNapNs);
  }
}

uint32_t tl_rt_ask_thread_namers(void) {
  if (__atomic_load_n(&namer_count, __ATOMIC_RELAXED) == 0) return 0;
  uint32_t name = 0;
  __atomic_fetch_add(&asking_threads, 1, __ATOMIC_SEQ_CST);
  for (uint32_t index = 0; index < kMaxNamers && name == 0; ++index) {
    const TlThreadNamer namer = __atomic_load_n(&namers[index], __ATOMIC_SEQ_CST);
    const char* text = namer != NULL ? namer() : "";
    if (*text == '\0') continue;
    name = tl_rt_define(
        &(TlDefinitionKey){.kind = kTlDefineThreadName, .name = tl_impl_name_of(text)});
  }
  __atomic_fetch_sub(&asking_threads, 1, __ATOMIC_RELEASE);
  return name;
}
