#include "runtime/tracking/ids.h"

#include "runtime/platform/platform.h"

static const uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

// The finalizer of SplitMix64: one to one, and each bit changes all others.
static uint64_t scramble(uint64_t value) {
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

void tl_rt_draw_secret(uint64_t* secret) {  // NOLINT(readability-non-const-parameter)
  const TlCallerState caller = tl_rt_shield_caller();
  uint64_t random[kTlSecretWords] = {0};
  tl_rt_fill_random(random, sizeof random);
  // These serve where the kernel refuses, as in a sandbox or early in a boot.
  uint64_t fallback = scramble(tl_rt_image_id() << 32 | tl_rt_process_id());
  fallback = scramble(fallback ^ (uintptr_t)&random) ^ (uint64_t)tl_rt_monotonic_ns();
  // The first word goes last, since it tells that all are there.
  for (int index = kTlSecretWords - 1; index >= 0; --index) {
    fallback = scramble(fallback + kGoldenRatio);
    uint64_t unset = 0;
    __atomic_compare_exchange_n(&secret[index], &unset, (random[index] ^ fallback) | 1, false,
                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  }
  tl_rt_restore_caller(caller);
}

void tl_rt_seed(TlTracking* tracking, TlTrackedThread* thread) {
  uint64_t* secret = tracking->secret;
  if (__atomic_load_n(secret, __ATOMIC_ACQUIRE) == 0) tl_rt_draw_secret(secret);
  const uint64_t ordinal = __atomic_add_fetch(&tracking->threads_seeded, 1, __ATOMIC_RELAXED);
  for (int index = 0; index < kTlSecretWords; ++index) {
    const uint64_t word = __atomic_load_n(&secret[index], __ATOMIC_RELAXED);
    thread->random[index] = scramble(word + ordinal * kGoldenRatio);
  }
  // The top bit keeps it from 0, and apart from the addresses that signals name.
  thread->last_step_id = scramble(thread->random[0] ^ thread->random[2]) >> 1 | (uint64_t)1 << 63;
  thread->seeded_with = __atomic_load_n(secret, __ATOMIC_RELAXED);
}

// Two sequences that never repeat, each under a key. The time sets apart the clones of a virtual
// machine's snapshot, which share the secret.
void tl_rt_draw_trace_id(TlTrackedThread* thread, int64_t now_ns, tl_context* context) {
  tl_rt_keep_seeded(thread);
  uint64_t* random = thread->random;
  random[0] += kGoldenRatio;
  random[2] += (uint64_t)now_ns;
  context->trace_high = scramble(scramble(random[0]) ^ random[1]);
  context->trace_low = scramble(scramble(random[2] ^ context->trace_high) ^ random[3]);
  if (context->trace_low == 0) context->trace_low = 1;
}
