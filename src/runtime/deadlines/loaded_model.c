// Models take turns in two slots. A loader fills the one that is not in use and then raises the
// generation. A reader that finds the generation changed may have read a slot as it was filled
// again, and starts over. So readers write nothing, never wait for a loader, and nothing is freed.

#include "runtime/deadlines/loaded_model.h"

#include "runtime/module/process_wide.h"
#include "runtime/platform/platform.h"

static TlModel slots[2];
static uint64_t generation;  // 0 until there is a model.
static TlMutex loading;

static TlModelFault load(const unsigned char* file, size_t size_bytes) {
  const TlModelFault fault = tl_model_check(file, size_bytes);
  if (fault != kTlModelSound) return fault;
  tl_rt_lock(&loading);
  const uint64_t next = __atomic_load_n(&generation, __ATOMIC_RELAXED) + 1;
  tl_model_fill(&slots[next % 2], file, size_bytes);
  __atomic_store_n(&generation, next, __ATOMIC_RELEASE);
  tl_rt_unlock(&loading);
  return kTlModelSound;
}

static bool exists(void) {
  return __atomic_load_n(&generation, __ATOMIC_ACQUIRE) != 0;
}

static TlPrediction predict_remaining(const TlSituation* situation) {
  for (;;) {
    const uint64_t seen = __atomic_load_n(&generation, __ATOMIC_ACQUIRE);
    const TlPrediction downlink = tl_model_predict(&slots[seen % 2], kTlDownlinkTree, situation);
    const TlPrediction client = tl_model_predict(&slots[seen % 2], kTlClientTree, situation);
    if (__atomic_load_n(&generation, __ATOMIC_ACQUIRE) == seen) {
      return (TlPrediction){downlink.ns + client.ns, downlink.error_ns + client.error_ns};
    }
  }
}

static TlLoadedModel own = {sizeof own, load, exists, predict_remaining};

const TlLoadedModel* tl_rt_loaded_model(void) {
  return tl_rt_process_wide(kTlSlotDeadlines, &own);
}

bool tl_rt_keeps_model(void) {
  return tl_rt_loaded_model() == &own;
}
