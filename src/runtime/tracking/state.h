// What all copies of the library share to track transactions. The copies may be of different
// versions, so fields are only ever appended.

#pragma once

#include <stdbool.h>

#include "tickline/transactions.h"

enum { kTlSecretWords = 4, kTlProcessAttributeWords = 256 };

typedef struct TlTrackedThread {
  tl_context context;
  tl_context own_context;  // While a fiber runs.
  uint64_t seeded_with;    // The first word of the secret.
  uint64_t last_step_id;
  uint64_t random[kTlSecretWords];
} TlTrackedThread;

// A writer fills the half that `version + 1` picks, and then raises `version`. A copy is whole if
// `version` was the same before and after it, so a reader never waits for a writer.
typedef struct TlProcessAttributes {
  uint32_t is_being_written;
  uint32_t version;
  uint32_t device_hash;
  uint32_t network_hash;
  uint32_t word_counts[2];
  uint64_t words[2][kTlProcessAttributeWords];  // As on the wire.
} TlProcessAttributes;

typedef struct TlTracking {
  uint32_t size_bytes;
  TlTrackedThread* (*this_thread)(void);
  uint64_t* secret;  // Random words, which a forked child sees as zeros.
  uint64_t threads_seeded;
  TlProcessAttributes attributes;
} TlTracking;

// Null until this copy has joined the others.
extern TlTracking* tl_rt_joined_tracking;
TlTracking* tl_rt_join_tracking(void);

static inline TlTracking* tl_rt_tracking(void) {
  TlTracking* known = __atomic_load_n(&tl_rt_joined_tracking, __ATOMIC_ACQUIRE);
  return __builtin_expect(known != NULL, 1) ? known : tl_rt_join_tracking();
}

static inline TlTrackedThread* tl_rt_tracked_thread(void) {
  return tl_rt_tracking()->this_thread();
}
